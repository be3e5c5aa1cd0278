#pragma once

#include <deque>
#include <expected>
#include <vector>

#include "sim/kernel/event_loop.hpp"
#include "sim/platform/cluster_spec.hpp"
#include "sim/platform/compute/platform.hpp"

namespace firedrill::sim {

struct Machine {
  NodeType type;
  bool driver = false;
  std::string pool;
  bool spot = false;
  bool in_account = true;  // A serverless one is not.
};

// The account that clusters get their machines from.
// Models: a quota of cores, types that are sold out, roles, a network that is cut, and pools, which begin
// with their idle machines and replace each that is taken.
// Omits: zones, quotas by family, spot prices, and the cost of idle machines.
class Cloud {
 public:
  struct Grant {
    std::vector<Machine> machines;
    Duration takes{};  // Until the last has booted.
  };
  struct Refusal {
    Termination reason;
    Duration takes = costs::kCloudRefusal;
  };

  Cloud(const EventLoop& loop, const Platform& platform);

  // All or none. `on_demand` is how many such nodes the cluster has already.
  std::expected<Grant, Refusal> acquire(const ClusterSpec& cluster, bool with_driver, int workers,
                                        int on_demand);
  void release(const Machine& machine, bool reusable);

 private:
  struct Pool {
    std::deque<Instant> idle;  // Since when each is, or will be. In order.
    int busy = 0;
  };
  struct Holdings {
    std::int64_t cores = 0;
    std::map<std::string, Pool> pools;
  };

  std::expected<Duration, Refusal> take(const Machine& machine);
  [[nodiscard]] std::optional<Refusal> refuse_launch(const Machine& machine) const;
  [[nodiscard]] std::optional<Refusal> refuse_quota(const NodeType& type, std::int64_t in_use) const;
  void tend_pools();

  const EventLoop& loop_;
  const Platform& platform_;
  const CloudSpec& spec_ = platform_.cloud;
  Holdings held_;
};

}  // namespace firedrill::sim
