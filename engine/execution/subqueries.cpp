#include "engine/execution/subqueries.hpp"

#include "engine/execution/actions.hpp"
#include "engine/execution/stage_jobs.hpp"
#include "engine/expr/build.hpp"
#include "engine/expr/evaluator.hpp"
#include "engine/planner/dynamic_pruning.hpp"

namespace firedrill {
namespace {

Column scalar_value(Query& query, const ExprPtr& subquery) {
  const Batch rows = take_rows(query, 2);
  if (rows.rows > 1) {
    SparkError error(ErrorClass::Spark, "SCALAR_SUBQUERY_TOO_MANY_ROWS",
                     "More than one row returned by a subquery used as an expression.");
    error.locate(subquery->origin);
    throw SparkError(error);
  }
  return rows.rows == 0 ? Column::nulls(subquery->type, 1) : rows.columns[0].with_spread(nullptr);
}

Column broadcast_keys(Query& query) {
  const PhysicalPtr& plan = query.final_plan();
  // AQE drops a broadcast that is empty.
  if (!plan->is<Project>() || !is_broadcast(plan->child())) return collect_rows(query).columns[0];
  const StageOutput& broadcast = finished_broadcast(query.scope(), *plan->child()->as<QueryStage>());
  const Exprs& columns = plan->child()->output();
  const EvalContext context = query.scope().eval_context();
  const Exprs key = with_subquery_values(query.scope(), plan->node)->expressions();
  return Evaluator(key, columns, context).evaluate(one_batch(broadcast.broadcast_rows, columns))[0];
}

}  // namespace

ExprPtr with_subquery_values(QueryScope& scope, const ExprPtr& expr) {
  return rewrite_up(expr, [&](const ExprPtr& node) {
    const auto* subquery = node->as<Subquery>();
    if (subquery == nullptr) return node;
    const bool is_scalar = subquery->kind == Subquery::Kind::Scalar;
    QueryScope::NestedQuery& nested = scope.subquery(subquery->plan);
    if (!nested.values)
      nested.values = is_scalar ? scalar_value(*nested.query, node) : broadcast_keys(*nested.query);
    return is_scalar ? literal(*nested.values) : is_among(node->children[0], *nested.values);
  });
}

PlanPtr with_subquery_values(QueryScope& scope, const PlanPtr& node) {
  return with_expressions(node, [&](const ExprPtr& expr) { return with_subquery_values(scope, expr); });
}

}  // namespace firedrill
