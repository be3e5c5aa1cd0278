#pragma once

#include "sim/scenario/event_reader.hpp"

// Events that strike one executor or node.
namespace firedrill::sim {

Action read_kill_executor(const yaml::Node& node, EventScope& scope);
Action read_lose_node(const yaml::Node& node, EventScope& scope);
Action read_slow_node(const yaml::Node& node, EventScope& scope);
Action read_fill_disk(const yaml::Node& node, EventScope& scope);
Action read_partition_network(const yaml::Node& node, EventScope& scope);

}  // namespace firedrill::sim
