#pragma once

#include <memory>
#include <optional>

#include "sim/kernel/waiter.hpp"
#include "sim/spark/costs.hpp"
#include "sim/spark/environment.hpp"

namespace firedrill::sim {

// An attempt at a task, from its launch until its replay has unwound.
struct RunningTask {
  std::shared_ptr<Stage> stage;
  Executor& executor;
  TaskResult result;
  RandomStream random;
  Waiter waiter;  // Interrupt it to kill the task.
  TaskRecord record;

  WorkDone work{};
  std::optional<SparkError> error;   // What the program sees if this failure aborts the job.
  std::shared_ptr<Stage> unfetched;  // After a fetch failure: the map stage whose output it wanted.
  std::optional<Disk::File> shuffle_file;
};

// Plays the task's profile against its executor, filling in its metrics and any failure. Then calls
// `done`, unless the task was killed.
void replay(Environment& environment, std::shared_ptr<RunningTask> task, Callback done);

// An executor keeps a broadcast among its cached blocks.
constexpr work::CacheBlockId broadcast_block(std::int64_t id) { return {.cache = -1 - id}; }

}  // namespace firedrill::sim
