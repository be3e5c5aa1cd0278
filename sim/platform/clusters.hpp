#pragma once

#include <deque>
#include <map>
#include <string>

#include "sim/platform/cluster.hpp"

namespace firedrill::sim {

struct Simulation;

// Every cluster of a simulation. One that has terminated is kept, since tasks may still unwind on its nodes.
class Clusters {
 public:
  Clusters(EventLoop& loop, const Simulation& simulation, Record& record);

  // The default one for an empty key, or null in local mode. It starts on first use and then stays up. If
  // it has terminated, the next use starts it anew.
  Cluster* shared(const std::string& key);
  // For a run or one of its tasks, which terminates it.
  Cluster& create(ClusterSpec spec, std::optional<std::int64_t> run);
  Cluster* find_active(const std::string& key);  // One that has executors. Any, for an empty key.
  void terminate_all();

  // Of the clusters of that key, both those that exist and those to come.
  void edit(const std::string& key, const ClusterEdit& change, bool restart);
  void reclaim_spot_nodes(const std::string& key);  // Of all clusters, for an empty key.
  [[nodiscard]] Platform& platform() { return platform_; }

 private:
  void keep_notices(const ClusterSpec& spec);

  EventLoop& loop_;
  const Simulation& simulation_;
  Record& record_;
  Platform platform_;
  Cloud cloud_{loop_, platform_};
  std::deque<Cluster> clusters_;
  std::map<std::string, Cluster*> shared_;
  std::map<std::string, std::vector<ClusterEdit>> edits_;
};

}  // namespace firedrill::sim
