#pragma once

#include <optional>

#include "engine/base/conf.hpp"
#include "engine/planner/physical_plan.hpp"

// Mirrors Spark's EnsureRequirements and ValidateRequirements: where shuffles and sorts come from.
namespace firedrill {

struct InputNeed {
  Distribution distribution;
  Exprs ordering;  // SortKeys.
};
std::vector<InputNeed> input_needs(const PhysicalPlan& plan);  // One for each child.

int shuffle_partitions(const Conf& conf);

// What a repartition near the root promises about the result, which AQE must keep. None if a projection
// has dropped its keys: then the repartition itself must stay.
std::optional<Distribution> promised_distribution(const PhysicalPtr& plan);

// Adds the exchanges and sorts that operators need, and drops those that change nothing.
PhysicalPtr ensure_requirements(const PhysicalPtr& plan, const std::optional<Distribution>& result,
                                const Conf& conf);
bool meets_requirements(const PhysicalPtr& plan, const Distribution& result, const Conf& conf);

}  // namespace firedrill
