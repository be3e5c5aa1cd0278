#pragma once

#include "engine/execution/plan_stage.hpp"
#include "engine/execution/query.hpp"

namespace firedrill {

// Turns a plan whose exchanges are all query stages into one that operators can run. It first does what the
// stage's tasks cannot start without: subqueries, broadcasts and the sampling for a range shuffle.
StagePlan lower(QueryScope& scope, const PhysicalPtr& plan);

// The two halves of a CollectLimit or TakeOrdered: what each task does, and what is done with all their rows.
StagePlan limit_each_task(QueryScope& scope, const PhysicalPtr& limit);
PlanPtr limit_merged_rows(QueryScope& scope, const PhysicalPtr& limit, PlanPtr rows);

PlanPtr one_partition_of(const Exprs& columns, Batch rows);
PlanPtr with_some_partition(const PlanPtr& plan);  // An empty one, if it has none.

}  // namespace firedrill
