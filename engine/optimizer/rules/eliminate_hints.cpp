// Mirrors EliminateResolvedHint: a hint goes to the nearest join above it. The outermost of several wins.
#include "engine/optimizer/rewriting.hpp"

namespace firedrill::rules {
namespace {

JoinHint hint_below(PlanPtr plan) {
  while (plan->children().size() == 1 && !plan->is<Hinted>()) plan = plan->child();
  return plan->is<Hinted>() ? plan->as<Hinted>()->hint : JoinHint::None;
}

}  // namespace

PlanPtr eliminate_hints(const PlanPtr& plan, const Context& /*context*/) {
  return rewrite_down(plan, [](PlanPtr node) {
    while (node->is<Hinted>()) node = node->child();
    if (!node->is<Join>()) return node;
    const JoinHint left = hint_below(node->child(0));
    const JoinHint right = hint_below(node->child(1));
    if (left == JoinHint::None && right == JoinHint::None) return node;
    Join join = *node->as<Join>();
    if (left != JoinHint::None) join.left_hint = left;
    if (right != JoinHint::None) join.right_hint = right;
    return make_plan(std::move(join), node->children());
  });
}

}  // namespace firedrill::rules
