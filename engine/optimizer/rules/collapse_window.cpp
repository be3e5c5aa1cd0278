// Mirrors CollapseWindow: functions over the same window share one pass.
#include "engine/optimizer/adjacent_windows.hpp"
#include "engine/optimizer/rewriting.hpp"

namespace firedrill::rules {

PlanPtr collapse_window(const PlanPtr& plan, const Context& /*context*/) {
  return rewrite_up(plan, [](const PlanPtr& node) {
    const PlanPtr below = independent_window_below(node);
    if (!below) return node;
    const Window& upper = *node->as<Window>();
    const Window& lower = *below->as<Window>();
    const bool same_window = std::ranges::equal(upper.partition_by, lower.partition_by, same_meaning) &&
                             std::ranges::equal(upper.order_by, lower.order_by, same_meaning);
    if (!same_window) return node;
    return project_if_needed(node->output(), make_plan(Window{lower.functions + upper.functions,
                                                              lower.partition_by, lower.order_by},
                                                       below->children()));
  });
}

}  // namespace firedrill::rules
