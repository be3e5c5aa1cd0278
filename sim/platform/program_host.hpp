#pragma once

#include <functional>
#include <optional>
#include <string>

#include "sim/platform/workspace.hpp"

namespace firedrill::sim {

// The task that a program runs as.
struct ProgramTask {
  std::string key;
  Cluster* cluster = nullptr;  // Running; or null for local mode.
  RandomStream random{0};
  SessionContext context;
  std::function<std::optional<std::string>(const std::string& task, const std::string& key)> find_value;
};

// On a strand. It writes into `attempt` as it goes, so a program that is interrupted leaves what it did.
ProgramEnd run_program(Workspace& workspace, const Program& program, const ProgramTask& task,
                       AttemptRecord& attempt);

// A cluster's settings, and over them those of the command line. Throws SparkError.
Conf starting_conf(const Simulation& simulation, const ClusterSpec* cluster);

}  // namespace firedrill::sim
