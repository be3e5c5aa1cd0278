#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "sim/platform/compute/platform.hpp"
#include "sim/platform/events.hpp"
#include "sim/record/record.hpp"

namespace firedrill::sim {

// Whose session it is.
struct SessionContext {
  std::string principal;  // The job's run_as.
  const Record& record;   // So far.
  // For a stream's health rules, by metric: STREAMING_BACKLOG_FILES and its kin.
  std::function<void(const std::map<std::string, std::int64_t>&)> report_backlog;
};

// Jobs on clusters, and what befalls them.
struct Simulation {
  std::vector<JobSpec> jobs;
  DriverOptions options;          // Its seed and threads are those of the whole simulation.
  std::int64_t start_micros = 0;  // Virtual time zero, since 1970.
  Duration until{};               // How long schedules, triggers and `every` keep firing.
  std::shared_ptr<FileSystem> files;
  // Time since zero, for a store that dates its files. The simulation keeps it up to date.
  std::shared_ptr<Duration> elapsed = std::make_shared<Duration>();
  std::shared_ptr<Metastore> metastore = make_metastore();
  // Called once for each new session, before the program sees it.
  std::function<void(Session&, const SessionContext&)> prepare_session;

  // Shared ones, of which the first is the default. With none, Spark runs in local mode as spark.master
  // says: "local[N]" or "local[N,FAILURES]".
  std::vector<ClusterSpec> clusters;
  Platform platform;
  Conf::Entries conf;  // From the command line, spark.master among them. Overrides a cluster's.
  std::vector<Event> events;
  std::vector<std::string> notices;  // From reading the scenario.

  // If set, a program's output goes here as it is printed, and not into the record.
  std::function<void(std::string_view)> print;
  std::function<void(std::string_view)> print_error;
};

// If nothing else starts a job, each runs once at time zero. A program that fails is a failed task.
// Throws SparkError only for settings that are invalid before any program starts.
Record simulate(const Simulation& simulation);

}  // namespace firedrill::sim
