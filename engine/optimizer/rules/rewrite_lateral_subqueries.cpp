// Mirrors RewriteLateralSubquery and OptimizeOneRowRelationSubquery.
#include "engine/optimizer/rewriting.hpp"
#include "engine/optimizer/subqueries/decorrelation.hpp"

namespace firedrill::rules {
namespace {

// A subquery without FROM, such as LATERAL explode(x), can run right on the outer rows. Null for any other.
PlanPtr grafted(const PlanPtr& query, const OuterQuery& outer) {
  if (const auto* local = query->as<LocalRelation>())
    return local->columns.empty() && local->rows.rows == 1 ? outer.plan : nullptr;
  const PlanPtr input = query->is<Project>() || query->is<Generate>() || query->is<Filter>()
                            ? grafted(query->child(), outer)
                            : nullptr;
  if (!input) return nullptr;
  const PlanPtr node = with_expressions(query, [&](const ExprPtr& expr) { return outer.resolve(expr); });
  if (const auto* projection = node->as<Project>())
    return project(outer.plan->output() + projection->items, input);
  if (const auto* generator = node->as<Generate>())
    return generate(generator->generator, generator->columns, input);
  return with_children(node, {input});
}

PlanPtr as_plain_join(const PlanPtr& plan, const Context& context) {
  const LateralJoin& lateral = *plan->as<LateralJoin>();
  const OuterQuery outer{plan->child(), subquery_parameters(lateral.subquery)};
  const PlanPtr query = inner_plan(lateral.subquery, context);
  Exprs columns;
  for (const ExprPtr& column : lateral.columns)
    columns.push_back(redefined(column, query->output()[columns.size()]));

  // Spark 4.1 runs a bare generator this way under LEFT JOIN too, and so drops the rows for which it gives
  // none.
  const bool drops_unmatched =
      is_inner(lateral.type) ||
      (!lateral.condition && (query->is<Project>() ? query->child() : query)->is<Generate>());
  if (const PlanPtr rows = drops_unmatched ? grafted(query, outer) : nullptr)
    return filter(conjuncts(lateral.condition), project(outer.plan->output() + columns, rows));
  const auto [rows, conditions] = decorrelate(query, outer);
  const Join join{lateral.type, conjunction(outer.resolve(conditions) + conjuncts(lateral.condition))};
  return project(plan->output(), make_plan(join, {outer.plan, project(rows->output() + columns, rows)}));
}

}  // namespace

PlanPtr rewrite_lateral_subqueries(const PlanPtr& plan, const Context& context) {
  return rewrite_up(plan, [&](const PlanPtr& node) {
    return node->is<LateralJoin>() ? as_plain_join(node, context) : node;
  });
}

}  // namespace firedrill::rules
