#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "sim/platform/simulate.hpp"

namespace firedrill::sim {

// A file that holds a cluster's keys, either at its top or under `cluster`, and perhaps `node_types`.
void read_cluster_file(const std::filesystem::path& file, Simulation& simulation);

// KEY=VALUE settings from the command line.
Conf::Entries read_conf_options(std::span<const std::string> options);

}  // namespace firedrill::sim
