#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "engine/column/batch.hpp"
#include "engine/expr/expr.hpp"
#include "engine/expr/scalar_function.hpp"

namespace firedrill {

// Computes scalar expressions over the batches of one task. Aliases and sort keys give their child.
class Evaluator {
 public:
  // `input` names the columns of each batch. `context` must outlive the evaluator.
  Evaluator(const Exprs& exprs, const Exprs& input, const EvalContext& context);
  Evaluator(Evaluator&&) noexcept;
  Evaluator& operator=(Evaluator&&) noexcept;
  ~Evaluator();

  // Spark works row by row, so the rows before a bad one come out, and a limit may never meet it.
  struct Prefix {
    Batch values;                     // One column for each expression, up to the first bad row.
    std::optional<SparkError> error;  // That row's.
  };
  Prefix evaluate_prefix(const Batch& batch);

  // For operators that need every row. Throws the first bad row's error.
  std::vector<Column> evaluate(const Batch& batch);

 private:
  class Program;
  std::unique_ptr<Program> program_;
};

// The one-row value of an expression that reads no column.
Column evaluate_constant(const ExprPtr& expr, const EvalContext& context = {});

}  // namespace firedrill
