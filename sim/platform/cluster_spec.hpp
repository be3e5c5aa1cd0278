#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "engine/base/conf.hpp"
#include "sim/hardware/node_type.hpp"

namespace firedrill::sim {

std::span<const NodeType> built_in_node_types();
const NodeType* find_node_type(std::string_view name);
const NodeType& default_node_type();  // 4 cores.
// A node type of the user's own, with 65% of its memory as heap, and the default disk and network.
NodeType custom_node_type(std::string name, int cores, Bytes memory);

struct Library {
  std::string kind;  // "pypi", "requirements", "whl", "maven" or "jar".
  std::string spec;
};

struct ClusterSpec {
  std::string key = "default";
  NodeType worker = default_node_type();
  NodeType driver = default_node_type();
  int workers = 2;                 // With none, tasks run on the driver's node.
  std::optional<int> max_workers;  // Autoscaling: `workers` is then the least.
  Conf::Entries spark_conf;
  std::string name_suffix;  // A repair makes a job cluster anew: "_v1".

  [[nodiscard]] bool single_node() const { return workers == 0 && !max_workers; }
};

// Throws SparkError if Spark would not start with these settings on these nodes.
void validate(const ClusterSpec& cluster);

}  // namespace firedrill::sim
