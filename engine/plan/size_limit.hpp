#pragma once

#include "engine/plan/plan.hpp"

// A plan may use a part of itself twice, so a few steps can make one whose walk never ends. These refuse it.
namespace firedrill {

void limit_plan_size(const PlanPtr& plan);
void limit_plan_size_with_subqueries(const PlanPtr& plan);  // Slower, as it walks the expressions.

}  // namespace firedrill
