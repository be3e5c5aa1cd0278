#pragma once

#include "sim/scenario/event_reader.hpp"

// Events that change clusters, their libraries and scripts, or the cloud.
namespace firedrill::sim {

Action read_edit_cluster(const yaml::Node& node, EventScope& scope);
Action read_install_library(const yaml::Node& node, EventScope& scope);
Action read_remove_library(const yaml::Node& node, EventScope& scope);
Action read_set_script(const yaml::Node& node, EventScope& scope);
Action read_edit_cloud(const yaml::Node& node, EventScope& scope);
Action read_reclaim_spot(const yaml::Node& node, EventScope& scope);

}  // namespace firedrill::sim
