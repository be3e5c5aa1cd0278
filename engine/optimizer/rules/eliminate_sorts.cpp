// Mirrors EliminateSorts: a sort whose order is lost, or cannot matter, costs no shuffle.
#include "engine/expr/aggregate_function.hpp"
#include "engine/optimizer/rewriting.hpp"

namespace firedrill::rules {
namespace {

PlanPtr without_sorts(const PlanPtr& plan, bool global_too) {
  if (const auto* sort = plan->as<Sort>())
    return global_too || !sort->global ? without_sorts(plan->child(), global_too) : plan;
  const bool passes = plan->is<Project>() || plan->is<Filter>() || plan->is<Repartition>();
  if (!passes || !all_deterministic(plan->expressions())) return plan;
  return with_children(plan, {without_sorts(plan->child(), global_too || plan->is<Repartition>())});
}

bool depends_on_order(const ExprPtr& item) {
  return any_node(item, [](const Expr& part) {
    return is_aggregate_call(part) &&
           (!part.is<AggregateCall>() || part.as<AggregateCall>()->function->order_matters);
  });
}

PlanPtr without_needless_sorts(const PlanPtr& plan) {
  if (const auto* sort = plan->as<Sort>()) {
    const Exprs keys =
        filtered(sort->keys, [](const ExprPtr& key) { return !is_constant(key->children[0]); });
    if (keys.empty() || max_rows(plan->child()).value_or(2) <= 1) return plan->child();
    const PlanPtr input = without_sorts(plan->child(), sort->global);
    return keys == sort->keys ? with_children(plan, {input}) : make_plan(Sort{keys, sort->global}, {input});
  }
  const bool ignores_order = (plan->is<Join>() && all_deterministic(plan->expressions())) ||
                             (plan->is<Aggregate>() && !any_expression(plan, depends_on_order));
  if (!ignores_order) return plan;
  Plans children;
  for (const PlanPtr& child : plan->children()) children.push_back(without_sorts(child, true));
  return with_children(plan, std::move(children));
}

}  // namespace

PlanPtr eliminate_sorts(const PlanPtr& plan, const Context& /*context*/) {
  return rewrite_up(plan, without_needless_sorts);
}

}  // namespace firedrill::rules
