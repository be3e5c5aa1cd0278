#pragma once

#include <algorithm>
#include <span>

#include "engine/plan/logical.hpp"

// withColumn gives a Project that repeats all columns of its child. A long chain of them holds the square of
// its length in items, so rules that would spend time on each item look only at those that are added.
namespace firedrill::rules {

// None unless the node is such a Project.
inline std::span<const ExprPtr> added_columns(const PlanPtr& plan) {
  const auto* projection = plan->as<Project>();
  if (projection == nullptr) return {};
  const auto repeats = [](const ExprPtr& column, const ExprPtr& item) {
    return item == column || (item->is<Attribute>() && id_of(item) == id_of(column));
  };
  const Exprs& input = plan->child()->output();
  const auto [missing, first_added] = std::ranges::mismatch(input, projection->items, repeats);
  if (missing != input.end()) return {};
  return {first_added, projection->items.end()};
}

}  // namespace firedrill::rules
