#pragma once

#include <string>
#include <vector>

#include "sim/platform/simulate.hpp"

namespace firedrill::sim {

// Why this event of the simulation can never fire, with the likely fix, for each in order. Empty for one that
// may: much depends on how long runs take and how they end, and only the run can tell that.
std::vector<std::string> reasons_never_to_fire(const Simulation& simulation);

}  // namespace firedrill::sim
