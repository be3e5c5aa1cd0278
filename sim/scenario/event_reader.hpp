#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "sim/platform/simulate.hpp"
#include "sim/scenario/data/tables.hpp"

namespace firedrill::sim {

// Checks each event against the data, and against the program, cluster and start of `simulation`.
std::vector<Event> read_events(const yaml::Node& events, Tables& tables, const Simulation& simulation);

}  // namespace firedrill::sim
