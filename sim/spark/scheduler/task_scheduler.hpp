#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "sim/spark/replay/running_task.hpp"
#include "sim/spark/scheduler/task_set.hpp"

namespace firedrill::sim {

// Gives tasks to executors, after Spark's TaskSchedulerImpl.
// Models: first-in first-out order, retries up to spark.task.maxFailures, speculation, the limit on result
// size, and a task's preference for the executor that has its cached block.
// Omits: fair pools, and waiting for a preferred executor to come free.
class TaskScheduler {
 public:
  // These may call back into the scheduler.
  class Listener {
   public:
    virtual ~Listener() = default;
    virtual void task_succeeded(TaskSet& set, RunningTask& task) = 0;
    virtual void fetch_failed(TaskSet& set, const TaskFailure& failure,
                              const std::shared_ptr<Stage>& source) = 0;
    virtual void give_up(TaskSet& set, const std::string& reason, const std::optional<SparkError>& cause) = 0;
  };

  TaskScheduler(Environment& environment, Listener& listener);

  void submit(std::shared_ptr<TaskSet> set);
  void close(TaskSet& set);
  void kill_tasks(int stage, const std::string& reason);  // Of all its attempts.
  void executor_lost(const Executor& executor, const ExecutorLoss& loss);
  void offer();

  [[nodiscard]] int pending_tasks() const;
  [[nodiscard]] int running_tasks() const { return static_cast<int>(running_.size()); }

 private:
  struct Launched {
    std::shared_ptr<TaskSet> set;
    std::shared_ptr<RunningTask> task;
    std::size_t record = 0;  // Indexes the stage's tasks.
  };

  [[nodiscard]] StageRecord& record_of(const TaskSet& set) {
    return environment_.record.stages[set.record()];
  }
  [[nodiscard]] std::vector<Executor*> shuffled_offers();
  void offer_soon() { environment_.executors.offer_soon(); }
  bool launch_next(const std::shared_ptr<TaskSet>& set, Executor& offered);
  void launch(const std::shared_ptr<TaskSet>& set, int index, Executor& executor, TaskResult result);

  void finish(std::int64_t id);
  void succeed(TaskSet& set, RunningTask& task);
  void count_failure(TaskSet& set, const RunningTask& task);
  void end_tasks(const std::function<bool(const Launched&)>& chosen, const TaskFailure& failure);
  void rerun_lost_maps(TaskSet& set);

  // speculation.cpp
  void speculate();
  [[nodiscard]] Instant straggles_from(const Launched& launched, Duration limit) const;

  Environment& environment_;
  Listener& listener_;
  RandomStream offer_order_;
  std::vector<std::shared_ptr<TaskSet>> open_sets_;  // In the order they are served.
  std::map<std::int64_t, Launched> running_;
  std::int64_t next_task_id_ = 0;
  Timer next_speculation_;
};

}  // namespace firedrill::sim
