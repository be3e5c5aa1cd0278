#pragma once

#include <deque>
#include <list>
#include <map>
#include <memory>
#include <string>

#include "sim/platform/jobs/run.hpp"
#include "sim/platform/jobs/triggers.hpp"

namespace firedrill::sim {

// Databricks' job service.
// Models: limits on concurrent runs, the queue, schedules and triggers, cancellation, edits and repairs.
// Omits: limits of the whole workspace, and the service's own delays.
class JobService {
 public:
  explicit JobService(Workspace& workspace);

  // Arms the triggers. If `unprompted` and there are none, runs each job that no other job runs.
  void begin(bool unprompted);
  [[nodiscard]] bool idle() const;

  void perform(const action::StartRun& request);
  void perform(const action::Repair& request);
  void perform(const action::Cancel& request);
  void perform(const action::EditJob& request);
  void perform(const action::Flaky& request) { flaky_[{request.job, request.task}] = request; }

  // For runs.
  const RunRecord& start_child(const std::string& job, const TextMap& parameters, const RunRecord& parent);
  void cancel(const RunRecord& run);
  void run_ended(const RunRecord& run);
  std::int64_t next_id() { return ++last_id_; }
  [[nodiscard]] const action::Flaky* flakiness(const std::string& job, const std::string& task) const;

 private:
  struct Queued {
    RunRecord* run;
    Timer expiry;
  };
  struct Job {
    std::int64_t id = 0;
    std::shared_ptr<const JobSpec> spec;
    std::unique_ptr<Triggers> triggers;
    int runs = 0;
    std::list<Queued> queue;
    std::list<Run> active;  // And those that have just ended.
  };

  void define(const JobSpec& spec);
  void arm(Job& job);
  RunRecord* request_run(Job& job, const std::string& trigger, const TextMap& parameters);
  void start_queued(Job& job);
  void dismiss(Job& job, RunRecord& run, Result result);

  Workspace& workspace_;
  std::int64_t last_id_ = 0;
  std::map<std::pair<std::string, std::string>, action::Flaky> flaky_;
  std::map<std::string, Job> jobs_;
};

}  // namespace firedrill::sim
