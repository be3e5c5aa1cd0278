#include "sim/scenario/compute/compute_reader.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "sim/scenario/compute/context.hpp"
#include "sim/scenario/format/format.hpp"
#include "sim/scenario/mistakes.hpp"
#include "sim/scenario/yaml/quantities.hpp"

namespace firedrill::sim {
namespace {

constexpr int kServerlessWorkers = 8;  // The most that it grows to. Databricks does not say.

ClusterSpec read_whole_cluster(const yaml::Node* node, const std::string& key,
                               const ComputeContext& context) {
  ClusterSpec spec{.key = key};
  if (node != nullptr) attempt([&] { read_cluster_edit(*node, context)(spec); });
  return spec;
}

Platform& read_platform(const yaml::Node& scenario, ComputeContext& context) {
  Platform& platform = context.platform;
  platform.repository = read_repository(scenario);
  if (const auto* cloud = present(scenario, "cloud"))
    attempt([&] { read_cloud_edit(*cloud, context)(platform.cloud); });
  platform.pools = read_pools(present(scenario, "instance_pools"), context);
  read_each_named(present(scenario, "scripts"), [&](const yaml::Entry& script) {
    const auto edit = read_script_edit(*script.value);
    edit(platform.scripts[script.key->text()]);
  });
  return platform;
}

}  // namespace

bool is_foreign(const yaml::Node& map, std::string_view key) {
  return std::ranges::any_of(map.map, [&](const yaml::Entry& entry) {
    return entry.key->foreign && (key.empty() || entry.key->scalar == key);
  });
}

const yaml::Node* present(const yaml::Node& map, std::string_view key) {
  const yaml::NodePtr value = map.at(key);
  return value && !value->is(yaml::Node::Kind::Null) ? value.get() : nullptr;
}

yaml::Node without_key(yaml::Node map, std::string_view key) {
  std::erase_if(map.map, [&](const yaml::Entry& entry) { return entry.key->scalar == key; });
  return map;
}

std::size_t read_name_among(const yaml::Node& node, const yaml::Keys& names, std::string_view what) {
  const auto found = std::ranges::find(names, node.text());
  if (found != names.end()) return found - names.begin();
  yaml::reject_unknown(node, what, names);
}

void read_each_named(const yaml::Node* map, const std::function<void(const yaml::Entry&)>& read) {
  if (map == nullptr) return;
  attempt([&] {
    for (const yaml::Entry& entry : map->present_entries()) {
      if (!attempt([&] { read(entry); })) doubt(entry.key->scalar);
    }
  });
}

ComputeReader::ComputeReader(const yaml::Node& scenario, const Confinement& confinement,
                             Simulation& simulation)
    : context_(std::make_unique<ComputeContext>(confinement)) {
  ComputeContext& context = *context_;
  context.node_types = read_node_types(present(scenario, "node_types"));
  simulation.platform = read_platform(scenario, context);

  context.describes_default = present(scenario, "cluster") != nullptr;
  simulation.clusters = {read_whole_cluster(present(scenario, "cluster"), ClusterSpec().key, context)};
  read_each_named(present(scenario, "clusters"), [&](const yaml::Entry& other) {
    const auto& [key, cluster] = other;
    if (key->text().empty() || key->text() == ClusterSpec().key)
      reject(key->place, "describe the default cluster under 'cluster'");
    simulation.clusters.push_back(read_whole_cluster(cluster.get(), key->text(), context));
  });
  for (const ClusterSpec& spec : simulation.clusters) context.shared_keys.push_back(spec.key);
}

ComputeReader::~ComputeReader() = default;

ClusterSpec ComputeReader::read_cluster(const yaml::Node& cluster, const std::string& key) {
  if (!std::ranges::contains(context_->job_cluster_keys, key)) context_->job_cluster_keys.push_back(key);
  return read_whole_cluster(&cluster, key, *context_);
}

ClusterSpec ComputeReader::read_serverless(const yaml::Node* spec, const yaml::Node* performance_target,
                                           const std::string& key) const {
  const bool standard = performance_target != nullptr &&
                        yaml::read_choice(*performance_target, forms::kPerformanceTarget.choices) == 1;
  ClusterSpec cluster{
      .key = key,
      .max_workers = kServerlessWorkers,
      .serverless_start = standard ? costs::kStartStandardServerless : costs::kStartServerless};
  if (spec == nullptr) return cluster;
  const yaml::Fields fields(*spec, "an environment");
  for (const yaml::NodePtr& line : fields.items("dependencies")) {
    std::ranges::move(read_pip_line(line->text(), line->place, is_foreign(*spec, "dependencies"), *context_),
                      std::back_inserter(cluster.libraries));
  }
  return cluster;
}

// Where the scenario has several, a name that is none of them is likely a slip. A real id is not.
std::string ComputeReader::shared_cluster_key(const yaml::Entry& entry) const {
  const yaml::Node& id = *entry.value;
  const yaml::Keys& keys = context_->shared_keys;
  if (keys.size() > 1 && !entry.key->foreign) return keys[read_name_among(id, keys, "shared cluster")];
  return std::ranges::contains(keys, id.text()) ? id.text() : keys.front();
}

std::vector<Library> ComputeReader::read_libraries(const yaml::Node& list) const {
  return read_library_list(list, *context_);
}

std::vector<Library> ComputeReader::read_pip_command(std::string_view command, const Place& place,
                                                     bool foreign) const {
  std::vector<Library> libraries = read_pip_arguments(command, place, foreign, *context_);
  for (Library& library : libraries) library.notebook_scoped = true;
  return libraries;
}

}  // namespace firedrill::sim
