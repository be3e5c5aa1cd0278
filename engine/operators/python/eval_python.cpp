#include "engine/operators/operators.hpp"
#include "engine/operators/python/python_caller.hpp"

namespace firedrill {
namespace {

// Batches of exactly `size` rows, but for the last. A pandas UDF sees where they end.
class Rebatcher final : public Operator {
 public:
  Rebatcher(OperatorPtr input, std::int64_t size) : input_(std::move(input)), size_(size) {}

  std::optional<Batch> next() override {
    std::vector<Batch> parts;
    for (std::int64_t missing = size_; missing > 0;) {
      if (!current_ || used_ == current_->rows) {
        current_ = input_->next();
        used_ = 0;
        if (!current_) break;
      }
      parts.push_back(current_->slice(used_, std::min(missing, current_->rows - used_)));
      used_ += parts.back().rows;
      missing -= parts.back().rows;
    }
    return parts.empty() ? std::nullopt : std::optional(concat(parts));
  }

 private:
  OperatorPtr input_;
  std::int64_t size_;
  std::optional<Batch> current_;
  std::int64_t used_ = 0;
};

// Appends the column of one call.
class ScalarPython final : public Operator {
 public:
  ScalarPython(OperatorPtr input, const ExprPtr& call, const Exprs& columns, const TaskScope& scope)
      : input_(std::move(input), Expressions(call->children, columns, scope)),
        caller_(call->as<PythonCall>()->function, call->children, scope) {}

  std::optional<Batch> next() override {
    if (error_) throw SparkError(*error_);
    auto item = input_.next();
    if (!item) return std::nullopt;
    const Batch& rows = item->rows;
    PythonWorker::Reply reply =
        caller_.call(rows.with_columns(std::move(item->values)), rows.full_size_rows() / rows.rows);
    if (reply.error && reply.rows.rows == 0) throw SparkError(*reply.error);
    error_ = std::move(reply.error);
    Batch result = rows.slice(0, reply.rows.rows);
    result.columns.push_back(reply.rows.columns[0]);
    return result;
  }

 private:
  EvaluatedInput input_;
  PythonCaller caller_;
  std::optional<SparkError> error_;
};

}  // namespace

OperatorPtr open_node(const EvalPython& node, const PlanPtr& plan, const TaskScope& scope) {
  OperatorPtr rows = open_operator(plan->child(), scope);
  Exprs columns = plan->child()->output();
  for (const ExprPtr& named : node.calls) {
    const ExprPtr& call = without_alias(named);
    if (call->as<PythonCall>()->function->kind == PythonFunction::Kind::PandasScalar) {
      rows = std::make_unique<Rebatcher>(std::move(rows), arrow_batch_rows(scope.conf()));
    }
    rows = std::make_unique<ScalarPython>(std::move(rows), call, columns, scope);
    columns.push_back(attribute_of(named));
  }
  return rows;
}

}  // namespace firedrill
