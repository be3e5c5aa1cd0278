#pragma once

#include "sim/scenario/event_reader.hpp"

// Readers for the table of actions.
namespace firedrill::sim {

Action read_run(const yaml::Node& node, EventScope& scope);
Action read_repair(const yaml::Node& node, EventScope& scope);
Action read_cancel(const yaml::Node& node, EventScope& scope);
Action read_edit_job(const yaml::Node& node, EventScope& scope);
Action read_flaky(const yaml::Node& node, EventScope& scope);

}  // namespace firedrill::sim
