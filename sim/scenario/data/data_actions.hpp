#pragma once

#include "sim/scenario/event_reader.hpp"

// Events that change a scenario's data.
namespace firedrill::sim {

Action read_hot_key(const yaml::Node& node, EventScope& scope);
Action read_bad_value(const yaml::Node& node, EventScope& scope);
Action read_delete_file(const yaml::Node& node, EventScope& scope);
Action read_malformed_file(const yaml::Node& node, EventScope& scope);
Action read_add_files(const yaml::Node& node, EventScope& scope);

}  // namespace firedrill::sim
