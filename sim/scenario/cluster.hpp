#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "sim/platform/cluster_spec.hpp"
#include "sim/scenario/yaml/node.hpp"

namespace firedrill::sim {

// A scenario's `cluster` and `node_types`. Either may be null.
ClusterSpec read_cluster(const yaml::Node* cluster, const yaml::Node* node_types);

// A file that holds a cluster's keys, either at its top or under `cluster`, and perhaps `node_types`.
ClusterSpec read_cluster_file(const std::filesystem::path& file);

// KEY=VALUE settings from the command line.
Conf::Entries read_conf_options(std::span<const std::string> options);

}  // namespace firedrill::sim
