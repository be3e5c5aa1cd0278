// Mirrors PruneFilters: drops conditions that are known to hold, and inputs of which no row can pass.
#include "engine/optimizer/constraints.hpp"
#include "engine/optimizer/rewriting.hpp"

namespace firedrill::rules {

PlanPtr prune_filters(const PlanPtr& plan, const Context& context) {
  const bool uses_constraints = context.conf.flag("spark.sql.constraintPropagation.enabled");
  Constraints constraints;
  return rewrite_up(plan, [&](const PlanPtr& node) {
    if (const auto* join = node->as<Join>(); join != nullptr && join->condition && is_true(join->condition))
      return with_join(node, join->type, nullptr, node->children());
    if (!node->is<Filter>()) return node;
    const Exprs conditions = conjuncts(node->as<Filter>()->condition);
    if (std::ranges::any_of(conditions, is_false) || std::ranges::any_of(conditions, is_null))
      return empty_like(node);
    Exprs kept = filtered(conditions, std::not_fn(is_true));
    if (uses_constraints) kept = constraints.unknown(kept, node->child());
    return kept == conditions ? node : filter(kept, node->child());
  });
}

}  // namespace firedrill::rules
