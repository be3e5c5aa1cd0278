#pragma once

#include <any>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "engine/expr/expr.hpp"

namespace firedrill {

// What an expression may know about where and when it runs.
struct EvalContext {
  int partition = 0;
  std::int64_t query_start_micros = 0;  // current_timestamp()
  std::string input_file;               // The scan keeps it up to date.
};

// What a kernel is called with. Every column, a literal too, has `rows` rows.
struct Arguments {
  std::span<const Column> columns;  // A lambda's place holds an empty column.
  std::int64_t rows = 0;
  const DataType& result_type;
  const EvalContext& context;
  // Lasts for the task, one for each call site: a generator, a counter, the last compiled pattern.
  std::any& state;
  // Evaluates the lambda at `index` once for each row of `parameters`. `parents` says which of this
  // call's rows each of those belongs to.
  std::function<Column(std::size_t index, std::span<const Column> parameters, const Rows& parents)> apply;

  const Column& operator[](std::size_t index) const { return columns[index]; }
  [[nodiscard]] std::size_t size() const { return columns.size(); }
};

// Computes a whole batch. It throws SparkError for any bad row; the evaluator then finds the first one.
// Tasks on several threads share it, so all that it changes is in `state`.
using Kernel = std::function<Column(const Arguments&)>;

// When a call is NULL. The optimizer infers `x IS NOT NULL` through the first two.
enum class Nulls {
  Propagate,           // Exactly when an argument is.
  PropagateOrProduce,  // When an argument is, and for some other values.
  Never,
  WhenAllAre,  // Only when all arguments are.
  WhenAnyIs,   // Only when some argument is, but not always then.
  Possible,
};

// These evaluate a child only for the rows that need it, so the evaluator runs them and not a kernel.
enum class Form { Eager, And, Or, When, Coalesce };

// A function bound to its argument types and to the settings of that moment.
struct ScalarFunction {
  Kernel kernel;
  Nulls nulls = Nulls::Propagate;
  bool can_fail = false;
  bool deterministic = true;
  bool constant_foldable = true;  // False if it reads the context.
  bool one_to_one = false;        // Distinct arguments give distinct results, so the spread carries over.
  bool implicit = false;          // A cast that the user did not write. It does not show in column names.
  Form form = Form::Eager;
  // All that the kernel depends on beyond name, arguments and type: ANSI mode, time zone, seed, field.
  std::string variant;
  // Writes the call, given its arguments' text. The default is `name(a, b)`.
  std::function<std::string(std::span<const std::string>)> display;
};

}  // namespace firedrill
