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

  // The default one for an empty key, or null in local mode. It starts on first use, and then stays up.
  Cluster* shared(const std::string& key);
  // For a run or one of its tasks, which terminates it.
  Cluster& create(const ClusterSpec& spec, std::optional<std::int64_t> run);
  Cluster* find_active(const std::string& key);  // One that has executors. Any, for an empty key.
  void terminate_all();

 private:
  EventLoop& loop_;
  const Simulation& simulation_;
  Record& record_;
  std::deque<Cluster> clusters_;
  std::map<std::string, Cluster*> shared_;
};

}  // namespace firedrill::sim
