#pragma once

#include "engine/base/conf.hpp"
#include "engine/planner/physical_plan.hpp"

namespace firedrill {

// Mirrors Spark's dynamic partition pruning. If a broadcast join's key is a partition column of the streamed
// side, and the broadcast side is filtered, the scan reads only the folders whose value was broadcast.
//
// The scan gets an In subquery among its partition filters. Its plan is a Project of the key over the join's
// own broadcast, so that it reuses that stage.
PhysicalPtr with_dynamic_pruning(const PhysicalPtr& operators, const Conf& conf);

// The filter, once the subquery's values are known.
ExprPtr is_among(const ExprPtr& key, const Column& values);

}  // namespace firedrill
