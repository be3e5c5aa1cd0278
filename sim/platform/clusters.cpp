#include "sim/platform/clusters.hpp"

#include <algorithm>

#include "sim/platform/simulate.hpp"

namespace firedrill::sim {

Clusters::Clusters(EventLoop& loop, const Simulation& simulation, Record& record)
    : loop_(loop), simulation_(simulation), record_(record) {}

Cluster* Clusters::shared(const std::string& key) {
  const std::vector<ClusterSpec>& specs = simulation_.clusters;
  if (specs.empty()) return nullptr;
  const auto spec = key.empty() ? specs.begin() : std::ranges::find(specs, key, &ClusterSpec::key);
  FD_CHECK(spec != specs.end());
  Cluster*& cluster = shared_[spec->key];
  return cluster != nullptr ? cluster : cluster = &create(*spec, std::nullopt);
}

Cluster& Clusters::create(const ClusterSpec& spec, std::optional<std::int64_t> run) {
  ClusterRecord& record = record_.clusters.emplace_back();
  record.id = static_cast<int>(clusters_.size());
  record.run = run;
  return clusters_.emplace_back(loop_, spec, record);
}

Cluster* Clusters::find_active(const std::string& key) {
  const auto found = std::ranges::find_if(clusters_, [&](const Cluster& cluster) {
    return cluster.executors() && (key.empty() || cluster.spec().key == key);
  });
  return found == clusters_.end() ? nullptr : &*found;
}

void Clusters::terminate_all() {
  for (Cluster& cluster : clusters_) cluster.terminate();
}

}  // namespace firedrill::sim
