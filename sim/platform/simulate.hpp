#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "sim/driver/driver.hpp"
#include "sim/platform/cluster_spec.hpp"
#include "sim/platform/events.hpp"
#include "sim/record/record.hpp"

namespace firedrill::sim {

// One program on one cluster, and what befalls them.
struct Simulation {
  Program program;
  DriverOptions options;          // Its seed and threads are those of the whole simulation.
  std::int64_t start_micros = 0;  // Virtual time zero, since 1970.
  std::shared_ptr<FileSystem> files;
  std::shared_ptr<Metastore> metastore = make_metastore();
  // Called once for each new session, before the program sees it: the place to declare tables.
  std::function<void(Session&)> prepare_session;

  // With none, Spark runs in local mode as spark.master says: "local[N]" or "local[N,FAILURES]".
  std::optional<ClusterSpec> cluster;
  Conf::Entries conf;  // From the command line, spark.master among them. Overrides the cluster's.
  std::vector<Event> events;

  // If set, the program's output goes here as it is printed, and not into the record.
  std::function<void(std::string_view)> print;
  std::function<void(std::string_view)> print_error;
};

// The record has one run of a job `main` with one task `main`. A program that fails is a failed run.
// Throws SparkError only for settings that are invalid before the program starts.
Record simulate(const Simulation& simulation);

}  // namespace firedrill::sim
