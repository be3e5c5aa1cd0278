#pragma once

#include "engine/execution/plan_stage.hpp"
#include "engine/execution/query.hpp"

// Runs query stages: the map side of a shuffle, a broadcast, or the filling of a cache.
namespace firedrill {

using StageOutputs = std::vector<std::shared_ptr<StageOutput>>;

// Gives a job to each that has none, and returns once one of them has finished.
void finish_any_stage(QueryScope& scope, const StageOutputs& stages);
void cancel_stages(QueryScope& scope);

// For the stage that reads them. A shuffle may not have run yet: then it runs in the reader's job.
const std::shared_ptr<Shuffle>& shuffle_of(QueryScope& scope, StageOutput& stage);
const StageOutput& finished_broadcast(QueryScope& scope, const QueryStage& stage);

std::shared_ptr<Shuffle> make_shuffle(QueryScope& scope, const StagePlan& input, ShuffleWrite write);

}  // namespace firedrill
