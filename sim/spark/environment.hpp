#pragma once

#include <functional>
#include <string_view>

#include "engine/base/random.hpp"
#include "sim/hardware/node.hpp"
#include "sim/hardware/object_store.hpp"
#include "sim/record/record.hpp"
#include "sim/spark/executors.hpp"
#include "sim/spark/lookahead.hpp"
#include "sim/spark/map_outputs.hpp"

namespace firedrill::sim {

// What an application runs in. All of it outlives the application.
struct Surroundings {
  EventLoop& loop;
  Node& driver;
  ObjectStore& store;
  const FileSystem& files;
  Lookahead& lookahead;
  ApplicationRecord& record;
  RandomStream random{0};
  std::int64_t start_micros = 0;

  std::function<void(std::string_view text)> on_worker_output = [](std::string_view) {};
  std::function<void(int stage, double progress)> on_stage_progress = [](int, double) {};
  std::function<void(bool responsive)> on_driver_health = [](bool) {};
};

// What the schedulers and tasks of one application share, like Spark's SparkEnv.
struct Environment : Surroundings {
  Environment(Surroundings surroundings, const SparkSettings& spark_settings)
      : Surroundings(std::move(surroundings)), settings(spark_settings) {}

  SparkSettings settings;
  Executors executors{loop, settings, record.executors};
  MapOutputs map_outputs;
  SharedResource dispatcher{loop, std::nano::den};  // The driver's one thread that launches tasks.
};

}  // namespace firedrill::sim
