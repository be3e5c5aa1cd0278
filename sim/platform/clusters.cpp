#include "sim/platform/clusters.hpp"

#include <algorithm>

#include "sim/platform/simulate.hpp"

namespace firedrill::sim {

Clusters::Clusters(EventLoop& loop, const Simulation& simulation, Record& record)
    : loop_(loop), simulation_(simulation), record_(record), platform_(simulation.platform) {}

Cluster* Clusters::shared(const std::string& key) {
  const std::vector<ClusterSpec>& specs = simulation_.clusters;
  if (specs.empty()) return nullptr;
  const auto spec = key.empty() ? specs.begin() : std::ranges::find(specs, key, &ClusterSpec::key);
  FD_CHECK(spec != specs.end());
  Cluster*& cluster = shared_[spec->key];
  if (cluster == nullptr || cluster->terminated()) cluster = &create(*spec, std::nullopt);
  return cluster;
}

Cluster& Clusters::create(ClusterSpec spec, std::optional<std::int64_t> run) {
  if (!spec.serverless_start) {
    for (const ClusterEdit& change : edits_[spec.key]) change(spec);
  }
  keep_notices(spec);
  ClusterRecord& record = record_.clusters.emplace_back();
  record.id = static_cast<int>(clusters_.size());
  record.run = run;
  const RandomStream random = RandomStream(simulation_.options.seed).derive("clusters").derive(record.id);
  return clusters_.emplace_back(ClusterSurroundings{loop_, cloud_, platform_, simulation_.conf, random},
                                std::move(spec), record);
}

void Clusters::keep_notices(const ClusterSpec& spec) {
  for (const auto& [about, text] : spec.notices) {
    if (!std::ranges::contains(record_.notices, text)) record_.notices.push_back(text);
  }
}

Cluster* Clusters::find_active(const std::string& key) {
  const auto found = std::ranges::find_if(clusters_, [&](const Cluster& cluster) {
    return cluster.executors() && (key.empty() || cluster.spec().key == key);
  });
  return found == clusters_.end() ? nullptr : &*found;
}

void Clusters::terminate_all() {
  for (Cluster& cluster : clusters_) cluster.terminate("The scenario has ended.");
}

void Clusters::edit(const std::string& key, const ClusterEdit& change, bool restart) {
  edits_[key].push_back(change);
  for (Cluster& cluster : clusters_) {
    if (cluster.spec().key != key || cluster.spec().serverless_start || cluster.terminated()) continue;
    cluster.edit(change);
    keep_notices(cluster.spec());
    if (restart) cluster.restart();
  }
}

void Clusters::reclaim_spot_nodes(const std::string& key) {
  for (Cluster& cluster : clusters_) {
    if (key.empty() || cluster.spec().key == key) cluster.reclaim_spot_nodes();
  }
}

}  // namespace firedrill::sim
