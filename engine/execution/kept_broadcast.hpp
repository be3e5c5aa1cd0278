#pragma once

#include "engine/execution/plan_stage.hpp"
#include "engine/execution/query.hpp"

namespace firedrill {

// A nested-loop join that keeps its broadcast side, which no single task can decide about. As in Spark, a job
// first reads the whole streamed side to find the broadcast rows that match, and the driver supplies the
// rest. `join` is lowered. Returns what to run instead.
PlanPtr join_keeping_broadcast(QueryScope& scope, const StagePlan& join, const StageOutput& broadcast);

}  // namespace firedrill
