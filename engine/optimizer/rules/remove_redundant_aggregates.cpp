// Mirrors RemoveRedundantAggregates and part of OptimizeOneRowPlan: rows are made distinct only once.
#include "engine/optimizer/rewriting.hpp"

namespace firedrill::rules {
namespace {

PlanPtr without_redundant_aggregate(const PlanPtr& plan) {
  const auto* upper = plan->as<Aggregate>();
  if (upper == nullptr) return plan;
  const PlanPtr& child = plan->child();
  if (const auto* lower = child->as<Aggregate>()) {
    const bool only_picks = only_groups(*lower) && all_deterministic(lower->items);
    if (only_picks && ignores_duplicates(*upper))
      return with_children(plan, {project(lower->items, child->child())});
  }
  if (!only_groups(*upper)) return plan;
  const bool is_distinct = max_rows(child).value_or(2) <= 1 ||
                           is_unique_on(child, ids_of(filtered(upper->keys, &Expr::is<Attribute>)));
  return is_distinct ? project(upper->items, child) : plan;
}

}  // namespace

PlanPtr remove_redundant_aggregates(const PlanPtr& plan, const Context& /*context*/) {
  return rewrite_up(plan, without_redundant_aggregate);
}

}  // namespace firedrill::rules
