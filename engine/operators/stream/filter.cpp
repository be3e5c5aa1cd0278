#include <algorithm>

#include "engine/expr/build.hpp"
#include "engine/operators/operators.hpp"

namespace firedrill {
namespace {

class Selection final : public Operator {
 public:
  explicit Selection(EvaluatedInput input) : input_(std::move(input)) {}

  std::optional<Batch> next() override {
    while (const auto item = input_.next()) {
      passed_ = true_rows(item->values[0]);
      if (!passed_.empty()) return keep_rows(item->rows, passed_, unread_);
    }
    return std::nullopt;
  }

  void stop_after(std::int64_t rows) override { input_.stop_after(passed_[rows - 1] + 1); }
  void leave_out(const Unread& columns) override { unread_ = columns; }

 private:
  EvaluatedInput input_;
  Rows passed_;
  Unread unread_;
};

// Spark drops a row at the first condition that is not true, where AND would go on after a NULL. So a
// condition that can fail, or that draws random numbers, gets only the rows that have passed so far.
// Like Spark's generated code, we test a column for NULL before the conditions on it.
std::vector<Exprs> filter_steps(const ExprPtr& condition) {
  Exprs parts = conjuncts(condition);
  const auto is_harmless = [](const ExprPtr& part) { return !can_fail(part) && is_deterministic(part); };
  std::vector<Exprs> steps(1);
  for (auto part = parts.begin(); part != parts.end(); ++part) {
    if (!is_harmless(*part)) {
      const ColumnIds read = references(*part);
      const auto is_other = [&](const ExprPtr& later) {
        return !later->is_call("isnotnull") || !later->children[0]->is<Attribute>() ||
               !read.contains(id_of(later->children[0]));
      };
      const auto guards = std::stable_partition(part + 1, parts.end(), is_other);
      steps.back().insert(steps.back().end(), guards, parts.end());
      parts.erase(guards, parts.end());
      if (!steps.back().empty()) steps.emplace_back();
    }
    steps.back().push_back(*part);
  }
  return steps;
}

}  // namespace

OperatorPtr open_node(const Filter& node, const PlanPtr& plan, const TaskScope& scope) {
  OperatorPtr rows = open_operator(plan->child(), scope);
  for (const Exprs& step : filter_steps(node.condition)) {
    Expressions condition({conjunction(step)}, plan->child()->output(), scope);
    rows = std::make_unique<Selection>(EvaluatedInput(std::move(rows), std::move(condition)));
  }
  return rows;
}

}  // namespace firedrill
