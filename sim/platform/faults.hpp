#pragma once

#include <string>

#include "sim/platform/cluster.hpp"
#include "sim/platform/events.hpp"

// What can befall a machine.
namespace firedrill::sim {

std::string describe_fault(const action::Strike& strike);
bool inflict(const action::Strike& strike, Cluster& cluster);  // False if its target does not exist.

}  // namespace firedrill::sim
