#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "sim/spark/scheduler/task_scheduler.hpp"

namespace firedrill::sim {

// Runs jobs as stages, after Spark's DAGScheduler. Whenever something ends, it looks at what each job still
// lacks and starts whatever can start, so recovery from lost output is no special case.
// Models: stages shared between jobs, skipped stages, fetch failures and stage re-attempts, and that each
// partition is committed exactly once.
// Omits: rolling back stages whose output is not deterministic, since a map task's rows never change here.
class DagScheduler final : private TaskScheduler::Listener {
 public:
  explicit DagScheduler(Environment& environment);

  // `record` says what the job is called; the scheduler fills in the rest. Returns its id.
  int submit(const Job& job, SparkJobRecord record);
  void cancel(int job, const std::string& reason);
  void cancel_all(const std::string& reason);

  [[nodiscard]] bool active(int job) const { return last_stage_of_.contains(job); }
  [[nodiscard]] std::optional<SparkError> take_error(int job);
  [[nodiscard]] const TaskScheduler& tasks() const { return tasks_; }

 private:
  struct StageState {
    int id = 0;
    std::shared_ptr<Stage> stage;
    std::vector<int> parents;
    std::set<int> jobs;        // That need it.
    std::set<int> unfinished;  // Partitions of a result stage. Map output is tracked elsewhere.
    int attempts = 0;
    int failures_in_a_row = 0;
    std::shared_ptr<TaskSet> running;
    bool held_back = false;  // Until `release` fires.
    Timer release;
  };

  StageState& plan(const std::shared_ptr<Stage>& stage, SparkJobRecord& job);
  [[nodiscard]] bool complete(const StageState& state) const;
  [[nodiscard]] StageState* state_of(const TaskSet& set);

  void advance();
  void start_what_can(StageState& state, std::set<int>& visited);
  void start_attempt(StageState& state);
  void end_attempt(StageState& state, std::optional<std::string> failure);
  void hold_back(StageState& state, Duration delay, Callback then);
  void end_job(int job, const std::optional<std::string>& failure);
  void abort(StageState& state, const std::string& reason, const std::optional<SparkError>& cause);
  void commit(StageState& state, RunningTask& task);
  void forget_outputs(const Executor& executor);

  void task_succeeded(TaskSet& set, RunningTask& task) override;
  void fetch_failed(TaskSet& set, const TaskFailure& failure, const std::shared_ptr<Stage>& source) override;
  void give_up(TaskSet& set, const std::string& reason, const std::optional<SparkError>& cause) override;

  Environment& environment_;
  ApplicationRecord& record_ = environment_.record;
  TaskScheduler tasks_{environment_, *this};
  int next_stage_id_ = 0;
  std::map<int, StageState> stages_;     // Those of active jobs.
  std::map<int, int> stage_of_shuffle_;  // Likewise: a later job lists a finished shuffle under a new id.
  std::map<int, int> last_stage_of_;     // By active job.
  std::map<int, SparkError> errors_;
};

}  // namespace firedrill::sim
