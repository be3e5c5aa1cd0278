// Mirrors CombineUnions: nested unions become one, and under a DISTINCT so do distinct ones.
#include "engine/optimizer/rewriting.hpp"

namespace firedrill::rules {
namespace {

bool is_distinct_union(const PlanPtr& plan) {
  return plan->is<Deduplicate>() && plan->child()->is<Union>() &&
         plan->as<Deduplicate>()->keys.size() == plan->output().size();
}

PlanPtr flattened(const PlanPtr& plan, bool under_distinct) {
  Plans inputs;
  Plans pending{plan};
  while (!pending.empty()) {
    const PlanPtr next = std::move(pending.back());
    pending.pop_back();
    if (next->is<Union>() || (under_distinct && is_distinct_union(next))) {
      pending.insert(pending.end(), next->children().rbegin(), next->children().rend());
    } else {
      inputs.push_back(next);
    }
  }
  return with_children(plan, std::move(inputs));
}

}  // namespace

PlanPtr combine_unions(const PlanPtr& plan, const Context& /*context*/) {
  return rewrite_down(plan, [](const PlanPtr& node) {
    if (is_distinct_union(node)) return with_children(node, {flattened(node->child(), true)});
    return node->is<Union>() ? flattened(node, false) : node;
  });
}

}  // namespace firedrill::rules
