#pragma once

#include "sim/scenario/event_reader.hpp"

namespace firedrill::sim {

// `grant: {object, to}` and `revoke: {object, from}`.
Action read_grant(const yaml::Node& node, EventScope& scope);
Action read_revoke(const yaml::Node& node, EventScope& scope);
// The scenario's `access`: the rules that hold before any event.
void read_access(const std::vector<yaml::NodePtr>& rules, Simulation& simulation);

// Makes each session of a scenario one of a workspace: it has its job's principal, the system tables, and
// lasting tables by default. `data` is the scenario's block, or null.
void set_up_workspace(Simulation& simulation, const yaml::Node* data);

}  // namespace firedrill::sim
