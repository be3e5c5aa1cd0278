#pragma once

#include "engine/optimizer/rewriting.hpp"

namespace firedrill::rules {

// The Window that a Window sits on, perhaps across a Project that only picks columns, if the upper one reads
// none of its results. Null otherwise.
inline PlanPtr independent_window_below(const PlanPtr& plan) {
  if (!plan->is<Window>()) return nullptr;
  PlanPtr below = plan->child();
  if (below->is<Project>() && std::ranges::all_of(below->as<Project>()->items, &Expr::is<Attribute>))
    below = below->child();
  const bool independent =
      below->is<Window>() &&
      columns_among(below->as<Window>()->functions, references(plan->expressions())).empty();
  return independent ? below : nullptr;
}

}  // namespace firedrill::rules
