// Mirrors RemoveNoopOperators: drops a Project that hands on its input as it is.
#include "engine/optimizer/rewriting.hpp"

namespace firedrill::rules {

PlanPtr remove_noop_operators(const PlanPtr& plan, const Context& /*context*/) {
  return rewrite_up(plan, [](const PlanPtr& node) {
    const bool does_nothing = node->is<Project>() &&
                              node->output().size() == node->child()->output().size() &&
                              project_if_needed(node->as<Project>()->items, node->child()) == node->child();
    return does_nothing ? node->child() : node;
  });
}

}  // namespace firedrill::rules
