#pragma once

#include "engine/execution/plan_stage.hpp"
#include "engine/execution/query.hpp"

namespace firedrill {

// Mirrors Spark's RangePartitioner. It runs all of `input` to sample it, which is why a sort reads its input
// twice. Returns one column for each sort key, and fewer rows than `partitions`.
Batch sample_range_bounds(QueryScope& scope, const StagePlan& input, const Exprs& keys, int partitions);

}  // namespace firedrill
