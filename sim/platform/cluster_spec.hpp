#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "engine/base/conf.hpp"
#include "sim/hardware/node_type.hpp"
#include "sim/platform/libraries/library.hpp"

namespace firedrill::sim {

std::span<const NodeType> built_in_node_types();
const NodeType& default_node_type();  // 4 cores.
// A node type of the user's own, with 65% of its memory as heap, and the default disk and network. Its
// rates are those of the default type, by core.
NodeType custom_node_type(std::string name, int cores, Bytes memory);

enum class Availability { OnDemand, Spot, SpotWithFallback };

struct InitScript {
  std::string path;
  bool assumed = false;  // If the scenario does not describe it, it succeeds rather than is not found.
};

struct ClusterSpec {
  std::string key = "default";
  NodeType worker = default_node_type();
  NodeType driver = default_node_type();
  int workers = 2;                 // With none, tasks run on the driver's node.
  std::optional<int> max_workers;  // Autoscaling: `workers` is then the least.
  Conf::Entries spark_conf;
  std::string name_suffix;  // A repair makes a job cluster anew: "_v1".

  std::optional<NodeType> own_driver;  // If unset, `driver` follows `worker` through edits.
  std::string spark_version = "17.3.x-scala2.13";
  std::vector<Library> libraries;
  std::vector<InitScript> init_scripts;
  std::map<std::string, std::string> variables;  // Of the environment.
  std::map<std::string, std::string> tags;
  std::string pool;
  std::string driver_pool;  // Empty for the workers'.
  std::string role;         // The instance profile.
  Availability availability = Availability::OnDemand;
  int first_on_demand = 1;  // Counting from the driver.
  std::optional<Duration> autotermination;
  std::optional<Duration> serverless_start;  // Set for serverless compute, which asks the cloud for nothing.
  std::map<std::string, std::string>
      notices;  // For the record, by the key of the cluster that they are about.

  [[nodiscard]] bool single_node() const { return workers == 0 && !max_workers; }
};

using ClusterEdit = std::function<void(ClusterSpec&)>;

// Why Spark would not start with the cluster's settings, and then these, on its nodes.
std::optional<std::string> startup_error(const ClusterSpec& cluster, const Conf::Entries& overrides = {});

}  // namespace firedrill::sim
