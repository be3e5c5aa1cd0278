#include "sim/scenario/compute/compute_actions.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sim/platform/clusters.hpp"
#include "sim/scenario/compute/context.hpp"
#include "sim/scenario/jobs/task_reader.hpp"

namespace firedrill::sim {
namespace {

bool uses_default_cluster(const Simulation& simulation) {
  const auto runs_on_it = [&](const TaskSpec* task) {
    if (task->compute)
      return task->compute->scope == Compute::Scope::Shared &&
             task->compute->key == simulation.clusters.front().key;
    const auto* code = std::get_if<task::Code>(&task->work);
    return code != nullptr && (code->program || !task->libraries.empty());
  };
  return std::ranges::any_of(
      simulation.jobs, [&](const JobSpec& job) { return std::ranges::any_of(all_tasks(job), runs_on_it); });
}

struct ComputeRequest {
  ComputeRequest(const yaml::Node& node, const EventScope& scope)
      : value(without_key(node, "cluster")),
        target(scope.cluster),
        context(scope.compute.context()),
        simulation(scope.simulation) {}

  yaml::Node value;          // Without `cluster`.
  const yaml::Node* target;  // The value's `cluster`, or else the event's.
  const ComputeContext& context;
  const Simulation& simulation;

  // With none named, it is the default one, unless nothing describes or uses that.
  [[nodiscard]] std::string cluster() const {
    yaml::Keys keys = context.shared_keys;
    keys.insert(keys.end(), context.job_cluster_keys.begin(), context.job_cluster_keys.end());
    if (target != nullptr) return keys[read_name_among(*target, keys, "cluster")];
    if (context.describes_default || keys.size() == 1 || uses_default_cluster(simulation))
      return keys.front();
    if (keys.size() == 2) return keys.back();
    reject(value.place,
           fmt::format("there are several clusters; add 'cluster:' with one of {}", fmt::join(keys, ", ")));
  }

  [[nodiscard]] action::ChangeClusters editing(std::string_view what, ClusterEdit edit, bool restart) const {
    const std::string key = cluster();
    return {
        fmt::format("{} cluster {}", what, key),
        [key, edit = std::move(edit), restart](Clusters& clusters) { clusters.edit(key, edit, restart); }};
  }
};

std::string keys_written(const yaml::Node& map) {
  std::vector<std::string> keys;
  for (const yaml::Entry& entry : map.entries()) keys.push_back(entry.key->text());
  return fmt::format("{}", fmt::join(keys, ", "));
}

}  // namespace

Action read_edit_cluster(const yaml::Node& node, EventScope& scope) {
  const ComputeRequest request(node, scope);
  const std::string keys = keys_written(request.value);
  return request.editing(keys.empty() ? "restart" : fmt::format("edit {} of", keys),
                         read_cluster_edit(request.value, request.context), true);
}

// It takes the place of any other version of the same library.
Action read_install_library(const yaml::Node& node, EventScope& scope) {
  const ComputeRequest request(node, scope);
  const std::vector<Library> added = read_library(request.value, request.context);
  std::vector<std::string> texts;
  for (const Library& library : added) texts.push_back(library.requirement.text);
  const auto install = [added](ClusterSpec& spec) {
    for (const Library& library : added) {
      std::erase_if(spec.libraries,
                    [&](const Library& old) { return old.requirement.name == library.requirement.name; });
    }
    spec.libraries.insert(spec.libraries.end(), added.begin(), added.end());
  };
  return request.editing(fmt::format("install {} on", fmt::join(texts, ", ")), install, false);
}

Action read_remove_library(const yaml::Node& node, EventScope& scope) {
  const ComputeRequest request(node, scope);
  std::vector<std::string> names;
  if (const yaml::Node& value = request.value; value.is(yaml::Node::Kind::Scalar)) {
    names = {value.text()};
  } else if (value.at("name")) {
    names = {yaml::Fields(value, "remove_library").need("name").text()};
  } else {
    for (const Library& library : read_library(value, request.context))
      names.push_back(library.requirement.name);
  }
  const auto is_named = [names](const Library& library) {
    return std::ranges::any_of(names, [&](const std::string& name) {
      const Requirement& had = library.requirement;
      return had.name == name || had.name == canonical_package_name(name) || had.text == name ||
             (!name.empty() && library.source == name);
    });
  };
  const std::string listed = fmt::format("{}", fmt::join(names, ", "));
  const auto remove = [is_named, listed](ClusterSpec& spec) {
    if (std::erase_if(spec.libraries, is_named) > 0) return;
    spec.notices["libraries"] = fmt::format("Cluster {} had no library {} to remove.", spec.key, listed);
  };
  return request.editing(fmt::format("remove {} from", listed), remove, false);
}

Action read_set_script(const yaml::Node& node, EventScope& scope) {
  const ComputeRequest request(node, scope);
  const std::string path = yaml::Fields(request.value, "set_script").need("path").text();
  return action::ChangeClusters{"change the script " + path,
                                [path, edit = read_script_edit(without_key(request.value, "path"))](
                                    Clusters& clusters) { edit(clusters.platform().scripts[path]); }};
}

Action read_edit_cloud(const yaml::Node& node, EventScope& scope) {
  const ComputeRequest request(node, scope);
  return action::ChangeClusters{fmt::format("change the cloud's {}", keys_written(request.value)),
                                [edit = read_cloud_edit(request.value, request.context)](Clusters& clusters) {
                                  edit(clusters.platform().cloud);
                                }};
}

Action read_reclaim_spot(const yaml::Node& node, EventScope& scope) {
  const ComputeRequest request(node, scope);

  const std::string key = request.target != nullptr ? request.cluster() : "";
  return action::ChangeClusters{"take back the spot instances" + (key.empty() ? "" : " of cluster " + key),
                                [key](Clusters& clusters) { clusters.reclaim_spot_nodes(key); }};
}

}  // namespace firedrill::sim
