// Mirrors PushExtraPredicateThroughJoin: (l1 AND r1) OR (l2 AND r2) lets the left side be filtered by l1 OR
// l2.
#include "engine/optimizer/rewriting.hpp"

namespace firedrill::rules {
namespace {

// What `condition` implies about one side alone. Null if nothing.
ExprPtr implied_for(const ExprPtr& condition, const PlanPtr& side) {
  if (reads_only(condition, side)) return condition;
  if (!condition->is_call("and") && !condition->is_call("or")) return nullptr;
  const ExprPtr first = implied_for(condition->children[0], side);
  const ExprPtr second = implied_for(condition->children[1], side);
  if (first && second) return with_children(condition, {first, second});
  if (condition->is_call("or")) return nullptr;
  return first ? first : second;
}

}  // namespace

PlanPtr push_extra_predicate_through_join(const PlanPtr& plan, const Context& /*context*/) {
  using enum JoinType;
  return rewrite_up(plan, [](const PlanPtr& node) {
    const auto* join = node->as<Join>();
    if (join == nullptr || join->type == FullOuter) return node;
    const auto narrowed_side = [&](const PlanPtr& side, bool allowed) {
      Exprs implied;
      for (const ExprPtr& condition : conjuncts(join->condition)) {
        const ExprPtr own = allowed && is_deterministic(condition) && !has_node<Subquery>(condition)
                                ? implied_for(condition, side)
                                : nullptr;
        if (own) implied.push_back(own);
      }
      return filter(implied, side);
    };
    return with_children(
        node, {narrowed_side(node->child(0),
                             is_inner(join->type) || join->type == LeftSemi || join->type == RightOuter),
               narrowed_side(node->child(1), join->type != RightOuter)});
  });
}

}  // namespace firedrill::rules
