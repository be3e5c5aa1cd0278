// Mirrors PushProjectionThroughUnion, which brings nested unions and limits together.
#include "engine/optimizer/rewriting.hpp"

namespace firedrill::rules {

PlanPtr push_projection_through_union(const PlanPtr& plan, const Context& /*context*/) {
  return rewrite_down(plan, [](const PlanPtr& node) {
    if (!node->is<Project>() || !node->child()->is<Union>() || !all_deterministic(node->expressions()))
      return node;
    const Exprs& items = node->as<Project>()->items;
    if (ids_of(items).size() < items.size()) return node;  // A union's columns have an id each.
    Plans inputs;
    for (const PlanPtr& input : node->child()->children()) {
      const Exprs own = transformed(
          substitute(items, by_position(node->child()->output(), input->output())), [&](const ExprPtr& item) {
            return inputs.empty() || !item->is<Alias>() ? item : alias(item->children[0], name_of(item));
          });
      inputs.push_back(project(own, input));
    }
    return make_plan(Union{}, std::move(inputs));
  });
}

}  // namespace firedrill::rules
