#pragma once

#include <functional>

#include "engine/base/conf.hpp"
#include "engine/planner/physical_plan.hpp"

namespace firedrill {

struct PlanningContext {
  Conf conf;
  std::function<int()> default_parallelism;  // Asked only if needed: it may wait for the cluster.

  [[nodiscard]] int leaf_parallelism() const;
};

// The last logical steps. No node of the result occurs twice in it, so each can stand for its place.
PlanPtr prepare_for_planning(const PlanPtr& optimized, const Conf& conf);

// Chooses the operators. They do not have their exchanges and sorts yet: see requirements.hpp.
PhysicalPtr choose_operators(const PlanPtr& prepared, const PlanningContext& context);

}  // namespace firedrill
