#include "sim/platform/simulate.hpp"

#include "sim/platform/program_host.hpp"
#include "sim/platform/story.hpp"

namespace firedrill::sim {

Record simulate(const Simulation& simulation) { return simulate(simulation, {}); }

Record simulate(const Simulation& simulation, const ProgressListener& listener) {
  if (simulation.clusters.empty()) {
    local_settings(starting_conf(simulation, nullptr));
  } else if (const ClusterSpec& cluster = simulation.clusters.front(); !startup_error(cluster)) {
    // A cluster's own settings fail its start. These are the command line's.
    cluster_settings(starting_conf(simulation, &cluster), cluster.driver,
                     cluster.single_node() ? cluster.driver : cluster.worker);
  }

  Workspace workspace(simulation);
  Story(workspace, listener).play();
  workspace.clusters.terminate_all();
  return std::move(workspace.record);
}

}  // namespace firedrill::sim
