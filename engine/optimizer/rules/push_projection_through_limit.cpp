// Mirrors PushProjectionThroughLimit: a limit that ends up on top can be collected without a shuffle.
#include "engine/optimizer/rewriting.hpp"

namespace firedrill::rules {

PlanPtr push_projection_through_limit(const PlanPtr& plan, const Context& /*context*/) {
  return rewrite_down(plan, [](const PlanPtr& node) {
    const Limit* limit = node->is<Project>() ? node->child()->as<Limit>() : nullptr;
    if (limit == nullptr || !limit->global || !all_deterministic(node->expressions())) return node;
    if (limit->offset > 0 && any_expression(node, can_fail))
      return node;  // It must not see the skipped rows.
    return with_children(node->child(), {with_children(node, node->child()->children())});
  });
}

}  // namespace firedrill::rules
