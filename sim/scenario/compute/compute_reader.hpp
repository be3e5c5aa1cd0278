#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "sim/platform/simulate.hpp"
#include "sim/scenario/user_files.hpp"
#include "sim/scenario/yaml/node.hpp"

namespace firedrill::sim {

struct ComputeContext;

// Reads all that a scenario says of clusters, libraries and the cloud beneath them.
//
// A node from a file other than the scenario's own is taken to come from a real bundle. What it names but
// the scenario does not describe (a pool, a script, a package) is assumed to work, with a notice.
class ComputeReader {
 public:
  static yaml::Keys scenario_keys();
  static yaml::Keys action_keys();

  // `scenario` is the top-level map, without the contents of included files. Fills in the simulation's
  // shared clusters and its platform.
  ComputeReader(const yaml::Node& scenario, const Confinement& confinement, Simulation& simulation);
  ~ComputeReader();

  // A `new_cluster`. Actions can name it by `key`: the job_cluster_key, or else the task_key.
  ClusterSpec read_cluster(const yaml::Node& cluster, const std::string& key);
  // `spec` is that of an entry of `environments`; `performance_target` is the job's. Either may be null.
  [[nodiscard]] ClusterSpec read_serverless(const yaml::Node* spec, const yaml::Node* performance_target,
                                            const std::string& key) const;
  // The key of the shared cluster that an `existing_cluster_id` names, or else of the default one.
  [[nodiscard]] std::string shared_cluster_key(const yaml::Node& id) const;

  [[nodiscard]] std::vector<Library> read_libraries(const yaml::Node& list) const;
  // What follows "%pip" in a notebook, as notebook-scoped libraries to add to its task's. `place` is where
  // the YAML names the notebook.
  [[nodiscard]] std::vector<Library> read_pip_command(std::string_view command, const Place& place) const;

  // One of action_keys() and its value, once all jobs are read. `cluster` is the event's own key, if any.
  [[nodiscard]] action::ChangeClusters read_action(const yaml::Entry& action,
                                                   const yaml::Node* cluster) const;

 private:
  std::unique_ptr<ComputeContext> context_;
};

}  // namespace firedrill::sim
