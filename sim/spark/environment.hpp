#pragma once

#include <functional>
#include <memory>
#include <set>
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
  std::shared_ptr<Executors>
      running_executors;  // Those of other applications on the cluster, if there are any.

  std::function<void(std::string_view text)> on_worker_output = [](std::string_view) {};
  std::function<void(int stage, double progress)> on_stage_progress = [](int, double) {};
  std::function<void(bool responsive)> on_driver_health = [](bool) {};
};

// What the schedulers and tasks of one application share, like Spark's SparkEnv.
struct Environment : Surroundings {
  Environment(Surroundings surroundings, const SparkSettings& spark_settings)
      : Surroundings(std::move(surroundings)), settings(spark_settings) {}

  // Sessions number their caches and broadcasts alike, so an executor tells them apart by the application.
  work::CacheBlockId own(work::CacheBlockId block) {
    block.cache = block.cache * (std::int64_t{1} << 24) + client;
    caches.insert(block.cache);
    return block;
  }

  SparkSettings settings;
  Executors& executors = *(
      running_executors ? running_executors
                        : running_executors = std::make_shared<Executors>(loop, settings, record.executors));
  int client = 0;  // Its number among those of the executors.
  std::set<std::int64_t> caches;
  MapOutputs map_outputs;
  SharedResource dispatcher{loop, std::nano::den};  // The driver's one thread that launches tasks.
};

}  // namespace firedrill::sim
