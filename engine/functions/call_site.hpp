#pragma once

#include <functional>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/base/conf.hpp"
#include "engine/expr/expr.hpp"
#include "engine/expr/scalar_function.hpp"

namespace firedrill {

// A call that is being bound: what was written, and helpers that raise Spark's errors for it.
struct CallSite {
  std::string name;  // As written, in lower case.
  Exprs arguments;   // A lambda's place holds null until lambda() is called.
  const Conf& conf;
  OriginPtr origin;
  bool distinct = false;
  std::optional<bool> ignore_nulls;
  Exprs within_group;  // Sort keys.
  // Resolves the lambda at `index`, given the types that it may take, of which it names the first few.
  std::function<ExprPtr(std::size_t index, const Schema& parameters)> resolve_lambda;
  std::function<std::int64_t()> draw_seed;  // For a random function that was given none.
  // How to write the call, here and in the result; see ScalarFunction::display.
  std::function<std::string(std::span<const std::string>)> display;

  [[nodiscard]] std::size_t size() const { return arguments.size(); }
  const ExprPtr& operator[](std::size_t index) const { return arguments[index]; }
  [[nodiscard]] const DataType& type(std::size_t index) const { return arguments[index]->type; }

  static constexpr std::size_t kAny = SIZE_MAX;
  void expect_count(std::size_t least, std::size_t most) const;
  void expect_count(std::size_t count) const { expect_count(count, count); }
  // Casts an argument as Spark implicitly would. With several types, one that it already has wins, else the
  // first that it can be cast to; a bare TypeKind::Decimal, Array, Map or Struct stands for any such type.
  void coerce(std::size_t index, const DataType& type) { coerce(index, {type}); }
  void coerce(std::size_t index, std::initializer_list<DataType> types);
  // Checks the count, of which the last `optional` may be missing, and coerces each argument.
  void expect(std::initializer_list<DataType> types, std::size_t optional = 0);
  // Casts the arguments from `first` on to their common type, and returns it.
  DataType unify(std::size_t first = 0);
  // The one-row value of an argument that Spark requires to be constant.
  [[nodiscard]] Column constant(std::size_t index) const;
  [[nodiscard]] std::optional<Column> try_constant(std::size_t index) const;  // None if it would fail, too.
  // Resolves the lambda in place, and returns it. Its type is its body's.
  const ExprPtr& lambda(std::size_t index, const Schema& parameters);

  // [DATATYPE_MISMATCH.<sub_condition>] Cannot resolve "<call>" due to data type mismatch: <detail>
  [[noreturn]] void mismatch(std::string_view sub_condition, std::string_view detail) const;
  [[noreturn]] void wrong_type(std::size_t index, std::string_view required) const;

  // The call over the present arguments.
  [[nodiscard]] ExprPtr scalar(const DataType& type, ScalarFunction function) const;
  [[nodiscard]] ExprPtr scalar(const DataType& type, Kernel kernel) const {
    return scalar(type, ScalarFunction{.kernel = std::move(kernel)});
  }
  // `replacement`, but named as this call is: for a function that is defined by others.
  [[nodiscard]] ExprPtr defined_as(const ExprPtr& replacement) const;
  [[nodiscard]] std::string text() const;  // As pretty_name() would write it.
};

// For CallSite::display: `(a + b)`.
std::function<std::string(std::span<const std::string>)> infix(std::string symbol);

}  // namespace firedrill
