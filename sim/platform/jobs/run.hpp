#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>

#include "sim/kernel/strand.hpp"
#include "sim/platform/jobs/alerts.hpp"

namespace firedrill::sim {

class JobService;

// One pass over a run's graph: the original one, or a repair. It starts at once, on a strand.
class Run {
 public:
  // Runs `tasks`, and those that the job has gained. The others keep their results.
  Run(Workspace& workspace, JobService& service, std::shared_ptr<const JobSpec> job, RunRecord& record,
      std::set<std::string> tasks);

  void cancel() { stop(Result::Canceled); }
  [[nodiscard]] bool ended() const { return strand_.ended(); }

  // For its tasks.
  Workspace& workspace;
  JobService& service;
  const std::shared_ptr<const JobSpec> job;
  RunRecord& record;
  Alerts alerts{workspace, job->watch, record};
  Cluster& job_cluster(const std::string& key);
  [[nodiscard]] Result stopped_as() const { return stopped_as_.value_or(Result::Canceled); }

 private:
  void stop(Result result) { stopped_as_ = stopped_as_.value_or(result); }
  void execute();
  void list_tasks();
  bool start_what_can();
  [[nodiscard]] std::optional<Result> verdict_on(const TaskSpec& task) const;
  void release_clusters();
  void finish();

  std::set<std::string> unfinished_;
  std::optional<Result> stopped_as_;
  std::map<std::string, Cluster*> job_clusters_;
  std::map<std::string, Strand> running_;
  Strand strand_{workspace.loop, [this] { execute(); }};
};

// On a strand: the attempts at a task, until one succeeds or no retry is left. `input` is a loop's.
struct Iteration {
  int index = 0;
  std::string input;
};
Result run_task(Run& run, const TaskSpec& task, const std::optional<Iteration>& iteration = {});

}  // namespace firedrill::sim
