#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "sim/hardware/node_type.hpp"
#include "sim/platform/libraries/repository.hpp"

// What clusters are made from, as a scenario describes it.
namespace firedrill::sim {

struct CloudSpec {
  enum class Network { Open, BlockedSubnet, MissingSecurityGroup, NoRoute };

  std::optional<std::int64_t> vcpu_quota;      // For all machines at once, idle ones in pools included.
  std::set<std::string> unavailable;           // Node types.
  std::optional<std::set<std::string>> roles;  // If unset, every role exists.
  Network network = Network::Open;
  bool spot_available = true;
  std::optional<Duration> spot_lifetime;  // The mean.
};

struct PoolSpec {
  NodeType type;
  int min_idle = 0;
  std::optional<int> capacity;                  // Idle and busy together.
  Duration keeps_idle = std::chrono::hours(1);  // Those beyond the least.
};

struct Script {
  Duration takes{};
  int exit_code = 0;
  std::string stdout_text;
  std::string stderr_text;

  bool operator==(const Script&) const = default;
};

struct Platform {
  CloudSpec cloud;
  std::map<std::string, PoolSpec> pools;
  std::map<std::string, Script> scripts;  // By path.
  Repository repository;
};

// Why a cluster stopped, or could not get nodes, in the Clusters API's terms.
struct Termination {
  std::string code;
  std::string message;
  std::string type = "CLIENT_ERROR";
};

}  // namespace firedrill::sim
