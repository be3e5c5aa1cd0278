// Mirrors InferFiltersFromConstraints. NULL equals nothing, so a side whose unmatched rows are discarded
// loses its NULL keys before the shuffle, and takes over what is known of the other side's keys. That is why
// NULL keys skew a left join and leave an inner join alone.
#include "engine/optimizer/constraints.hpp"
#include "engine/optimizer/rewriting.hpp"

namespace firedrill::rules {
namespace {

PlanPtr with_inferred_filters(const PlanPtr& plan, Constraints& constraints) {
  using enum JoinType;
  if (const auto* node = plan->as<Filter>()) {
    const Conditions written(conjuncts(node->condition));
    const Exprs inferred = filtered(constraints.unknown(constraints.of(plan), plan->child()),
                                    [&](const ExprPtr& condition) { return !written.contains(condition); });
    return inferred.empty() ? plan : filter(inferred + conjuncts(node->condition), plan->child());
  }
  const auto* join = plan->as<Join>();
  if (join == nullptr || join->type == FullOuter || join->type == Existence) return plan;
  const Exprs known = with_consequences(constraints.of(plan->child(0)) + constraints.of(plan->child(1)) +
                                        conjuncts(join->condition));
  const auto narrowed_side = [&](const PlanPtr& side, bool keeps_unmatched) {
    const Exprs own = filtered(known, [&](const ExprPtr& condition) { return reads_only(condition, side); });
    return keeps_unmatched ? side : filter(constraints.unknown(own, side), side);
  };
  return with_children(plan,
                       {narrowed_side(plan->child(0), join->type == LeftOuter || join->type == LeftAnti),
                        narrowed_side(plan->child(1), join->type == RightOuter)});
}

}  // namespace

PlanPtr infer_filters_from_constraints(const PlanPtr& plan, const Context& context) {
  if (!context.conf.flag("spark.sql.constraintPropagation.enabled")) return plan;
  Constraints constraints;
  return rewrite_down(plan, [&](const PlanPtr& node) { return with_inferred_filters(node, constraints); });
}

}  // namespace firedrill::rules
