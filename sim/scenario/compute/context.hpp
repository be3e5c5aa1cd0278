#pragma once

#include <string>
#include <vector>

#include "sim/platform/cluster_spec.hpp"
#include "sim/platform/compute/platform.hpp"
#include "sim/platform/events.hpp"
#include "sim/scenario/user_files.hpp"
#include "sim/scenario/yaml/node.hpp"

// What the files of this folder share.
namespace firedrill::sim {

inline constexpr int kMaxWorkers = 1000;

struct ComputeContext {
  Confinement confinement;
  std::vector<NodeType> node_types;  // The user's own come first, and may redefine a built-in name.
  Platform platform;
  yaml::Keys shared_keys;
  yaml::Keys job_cluster_keys;
  bool describes_default = false;
};

// cloud_reader.cpp
std::vector<NodeType> read_node_types(const yaml::Node* own);
const NodeType& choose_node_type(const yaml::Node& name, const ComputeContext& context);
std::map<std::string, PoolSpec> read_pools(const yaml::Node* pools, const ComputeContext& context);
std::function<void(CloudSpec&)> read_cloud_edit(const yaml::Node& cloud, const ComputeContext& context);
std::function<void(Script&)> read_script_edit(const yaml::Node& node);

// cluster_keys.cpp. A whole cluster is an edit of the default one. Null gives a key its default back.
ClusterEdit read_cluster_edit(const yaml::Node& cluster, const ComputeContext& context);

// repository_reader.cpp
Repository read_repository(const yaml::Node& scenario);
Requirement read_requirement(std::string_view text, const Place& place);

// library_reader.cpp
std::vector<Library> read_library(const yaml::Node& library, const ComputeContext& context);
std::vector<Library> read_library_list(const yaml::Node& list, const ComputeContext& context);
// A line of a requirements file: a requirement, a wheel, or "-r FILE".
std::vector<Library> read_pip_line(std::string_view line, const Place& place, bool foreign,
                                   const ComputeContext& context);
std::vector<Library> read_pip_arguments(std::string_view command, const Place& place, bool foreign,
                                        const ComputeContext& context);

// Whether a real bundle wrote this key of the map, or any key if none is given.
bool is_foreign(const yaml::Node& map, std::string_view key = "");
// Null if the key is absent or null.
const yaml::Node* present(const yaml::Node& map, std::string_view key);
yaml::Node without_key(yaml::Node map, std::string_view key);
// Calls `read` for each entry of a map whose keys are names. Reading goes on after a mistake in one, whose
// name is then in doubt. `map` may be null.
void read_each_named(const yaml::Node* map, const std::function<void(const yaml::Entry&)>& read);
// One of `names`, by position.
std::size_t read_name_among(const yaml::Node& node, const yaml::Keys& names, std::string_view what);

}  // namespace firedrill::sim
