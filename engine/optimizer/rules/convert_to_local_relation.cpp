// Mirrors ConvertToLocalRelation: steps over rows that the driver holds run at once, without a job.
#include "engine/expr/evaluator.hpp"
#include "engine/optimizer/rewriting.hpp"

namespace firedrill::rules {
namespace {

bool needs_a_job(const ExprPtr& expr) {
  return any_node(expr, [](const Expr& part) {
    return part.is<Subquery>() || part.is<PythonCall>() || part.is<OuterReference>();
  });
}

PlanPtr evaluate_locally(const PlanPtr& plan, const EvalContext& context) {
  if (plan->children().size() != 1 || !plan->child()->is<LocalRelation>() ||
      any_expression(plan, needs_a_job))
    return plan;
  const auto& [columns, rows] = *plan->child()->as<LocalRelation>();
  if (rows.rows == 0) return plan;
  if (const auto* projection = plan->as<Project>()) {
    // In Spark, SELECT without FROM is no local relation: its unused columns are pruned before they can fail.
    if (columns.empty() && std::ranges::any_of(projection->items, can_fail)) return plan;
    return make_plan(LocalRelation{
        plan->output(), rows.with_columns(Evaluator(projection->items, columns, context).evaluate(rows))});
  }
  if (const auto* node = plan->as<Filter>())
    return make_plan(LocalRelation{
        columns, take(rows, true_rows(Evaluator({node->condition}, columns, context).evaluate(rows)[0]))});
  const auto* limit = plan->as<Limit>();
  if (limit == nullptr || !limit->global) return plan;
  const std::int64_t first = std::min(limit->offset, rows.rows);
  return make_plan(LocalRelation{
      columns, rows.slice(first, std::min(limit->count.value_or(rows.rows), rows.rows - first))});
}

}  // namespace

PlanPtr convert_to_local_relation(const PlanPtr& plan, const Context& context) {
  return rewrite_up(plan, [&](const PlanPtr& node) { return evaluate_locally(node, context.evaluation); });
}

}  // namespace firedrill::rules
