#pragma once

#include <optional>

#include "engine/base/conf.hpp"
#include "sim/hardware/node_type.hpp"
#include "sim/spark/memory/executor_memory.hpp"

namespace firedrill::sim {

// The settings that are fixed when an application starts, read once.
struct SparkSettings {
  bool local = false;  // The driver is the only executor.
  std::optional<int> default_parallelism;
  Bytes driver_heap;
  std::optional<Bytes> max_result_size;

  int executors_per_node = 1;
  std::optional<int> most_executors;
  int executor_cores = 1;
  int slots = 1;  // Tasks that an executor runs at once.
  MemoryLayout memory;

  int max_task_failures = 1;
  int max_stage_attempts = 1;
  Duration heartbeat{};
  Duration network_timeout{};
  Duration timeout_check{};
  int fetch_retries = 0;
  Duration fetch_retry_wait{};
  bool shuffle_service = false;
  int bypass_threshold = 0;

  struct Speculation {
    Duration interval{};
    Duration least_runtime{};
    double multiplier = 0;
    double quantile = 0;
  };
  std::optional<Speculation> speculation;
};

// Each throws SparkError for settings with which Spark would not start.
SparkSettings cluster_settings(const Conf& conf, const NodeType& driver, const NodeType& worker);
SparkSettings local_settings(const Conf& conf);  // By spark.master.

}  // namespace firedrill::sim
