#pragma once

#include "sim/platform/simulate.hpp"
#include "sim/scenario/input_error.hpp"

namespace firedrill::sim {

// Rejects `until` if schedules and events that repeat are sure to ask for more runs than the limit by then.
void limit_planned_runs(const Simulation& simulation, const Place& until);

}  // namespace firedrill::sim
