#pragma once

#include "engine/execution/query.hpp"

namespace firedrill {

// Each replaces subqueries by their results, and runs those that have not run yet.
ExprPtr with_subquery_values(QueryScope& scope, const ExprPtr& expr);
PlanPtr with_subquery_values(QueryScope& scope, const PlanPtr& node);  // In this node's expressions.

}  // namespace firedrill
