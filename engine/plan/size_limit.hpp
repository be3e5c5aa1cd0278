#pragma once

#include "engine/plan/plan.hpp"

// A plan or an expression may use a part of itself twice, so a few steps can make one whose walk never ends.
namespace firedrill {

void limit_plan_size(const PlanPtr& plan);
void limit_plan_size_with_subqueries(const PlanPtr& plan);  // Slower, as it walks the expressions.
void limit_expression_size(const ExprPtr& expr);

}  // namespace firedrill
