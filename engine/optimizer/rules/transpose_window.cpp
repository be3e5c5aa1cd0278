// Mirrors TransposeWindow: the window with fewer keys goes first, and its shuffle then serves both.
#include "engine/optimizer/adjacent_windows.hpp"
#include "engine/optimizer/rewriting.hpp"

namespace firedrill::rules {

PlanPtr transpose_window(const PlanPtr& plan, const Context& /*context*/) {
  return rewrite_up(plan, [](const PlanPtr& node) {
    const PlanPtr below = independent_window_below(node);
    if (!below || !all_deterministic(node->expressions() + below->expressions())) return node;
    const Exprs& upper = node->as<Window>()->partition_by;
    const Exprs& lower = below->as<Window>()->partition_by;
    const bool is_coarser =
        upper.size() < lower.size() &&
        std::ranges::all_of(upper, [&](const ExprPtr& key) { return has_meaning(lower, key); });
    return is_coarser
               ? project(node->output(), with_children(below, {with_children(node, below->children())}))
               : node;
  });
}

}  // namespace firedrill::rules
