#pragma once

#include <vector>

#include "sim/platform/cluster_spec.hpp"
#include "sim/platform/compute/platform.hpp"
#include "sim/record/cluster_record.hpp"

namespace firedrill::sim {

// A cluster's init scripts as they are now. One that cannot be fetched is empty.
using FetchedScripts = std::vector<std::pair<std::string, std::optional<Script>>>;
FetchedScripts fetch_scripts(const ClusterSpec& cluster, const Platform& platform);

// They run in order, on all new nodes at once, until one fails.
struct ScriptsRun {
  ScriptsRun(const FetchedScripts& scripts, Instant start);

  std::vector<InitScriptRecord> records;
  Instant end;
  std::optional<Termination> failure;
};

}  // namespace firedrill::sim
