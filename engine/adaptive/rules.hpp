#pragma once

#include <optional>

#include "engine/planner/nodes.hpp"
#include "engine/planner/planner.hpp"

// What adaptive query execution does to a plan whose lower stages have finished.
namespace firedrill {

// Each returns `plan` itself if it does not apply. None checks that the operators' needs are still met.
PhysicalPtr split_skewed_joins(const PhysicalPtr& plan, const Conf& conf);
PhysicalPtr split_skewed_rebalances(const PhysicalPtr& plan, const Conf& conf);
PhysicalPtr coalesce_partitions(const PhysicalPtr& plan, const PlanningContext& context);
PhysicalPtr read_locally(const PhysicalPtr& plan, const Conf& conf);

// For a stage that is about to start: the last three rules, each unless it would break a requirement.
PhysicalPtr adapt_reads(const PhysicalPtr& plan, const Distribution& result, const PlanningContext& context);

struct PlanPair {
  PlanPtr logical;
  PhysicalPtr physical;
};

// Optimises and plans again what has not started. Returns `current` if the new plan would shuffle more.
PlanPair replan(const PlanPair& current, const std::optional<Distribution>& result,
                const PlanningContext& context);

// For the rules.
const QueryStage* shuffle_stage(const PhysicalPtr& plan);  // `plan`, or what it reads adaptively.
ShuffleSlice whole_reducers(const Shuffle& shuffle, int begin, int end);

}  // namespace firedrill
