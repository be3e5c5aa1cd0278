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
// What a real bundle names but the scenario does not describe (a pool, a script, a package) is assumed to
// work, and the record says so.
class ComputeReader {
 public:
  // Fills in the simulation's shared clusters and its platform.
  ComputeReader(const yaml::Node& scenario, const Confinement& confinement, Simulation& simulation);
  ~ComputeReader();

  // A `new_cluster`. Actions can name it by `key`: the job_cluster_key, or else the task_key.
  ClusterSpec read_cluster(const yaml::Node& cluster, const std::string& key);
  // `spec` is that of an entry of `environments`; `performance_target` is the job's. Either may be null.
  [[nodiscard]] ClusterSpec read_serverless(const yaml::Node* spec, const yaml::Node* performance_target,
                                            const std::string& key) const;
  // The key of the shared cluster that an `existing_cluster_id` names, or else of the default one.
  [[nodiscard]] std::string shared_cluster_key(const yaml::Entry& entry) const;

  [[nodiscard]] std::vector<Library> read_libraries(const yaml::Node& list) const;
  // What follows "%pip" in a notebook, as notebook-scoped libraries to add to its task's. `place` is where
  // the YAML names the notebook.
  [[nodiscard]] std::vector<Library> read_pip_command(std::string_view command, const Place& place,
                                                      bool foreign = false) const;

  [[nodiscard]] const ComputeContext& context() const { return *context_; }

 private:
  std::unique_ptr<ComputeContext> context_;
};

}  // namespace firedrill::sim
