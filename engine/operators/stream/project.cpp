#include "engine/operators/operators.hpp"

namespace firedrill {
namespace {

class Projection final : public Operator {
 public:
  explicit Projection(EvaluatedInput input) : input_(std::move(input)) {}

  std::optional<Batch> next() override {
    auto item = input_.next();
    if (!item) return std::nullopt;
    return item->rows.with_columns(std::move(item->values));
  }

  void stop_after(std::int64_t rows) override { input_.stop_after(rows); }

 private:
  EvaluatedInput input_;
};

}  // namespace

OperatorPtr project_rows(OperatorPtr input, const PlanPtr& project, const TaskScope& scope) {
  const Exprs& exprs = project->as<Project>()->items;
  const Exprs& columns = project->child()->output();
  if (project->child()->is<Filter>() || project->child()->is<JoinRows>()) {
    const ColumnIds read = references(exprs);
    Unread unread;
    for (const ExprPtr& column : columns) unread.push_back(!read.contains(id_of(column)));
    input->leave_out(unread);
  }
  Expressions items(exprs, columns, scope);
  return std::make_unique<Projection>(EvaluatedInput(std::move(input), std::move(items)));
}

OperatorPtr open_node(const Project& /*node*/, const PlanPtr& plan, const TaskScope& scope) {
  return project_rows(open_operator(plan->child(), scope), plan, scope);
}

}  // namespace firedrill
