// An executor or a cluster went away, and nothing says that the job was the reason.
#include <algorithm>

#include "lab/diagnosis/failures/failure.hpp"

namespace firedrill::lab {

std::optional<Finding> explain_lost_executor(const Failure& failure) {
  if (failure.stopped_cluster()) {
    return Finding{
        .cause = "unstable",
        .title = "The cluster went away under the job",
        .evidence = failure.quoted(),
        .fixes = {"Repair the run.",
                  "Give the job a cluster of its own, which nobody restarts or edits while it runs."},
        .false_fixes = {"Changing the job's code: it did not raise the error."},
    };
  }
  if (!failure.says({"ExecutorLostFailure"})) return std::nullopt;
  const sim::ApplicationRecord& application = failure.attempt->application;
  std::int64_t failed_tasks = 0;
  std::int64_t repeated_stages = 0;
  for (const sim::StageRecord& stage : application.stages) {
    failed_tasks += std::ranges::count_if(
        stage.tasks, [](const sim::TaskRecord& task) { return sim::result_name(task) == "FAILED"; });
    repeated_stages += stage.attempt > 0 ? 1 : 0;
  }
  Finding finding{
      .cause = "unstable",
      .title = "An executor was lost, for no reason that the job gave",
      .evidence = fmt::format("{} In all {} went, {} failed and {} ran again.", failure.quoted(),
                              counted(std::ranges::count_if(application.executors, was_lost), "executor"),
                              counted(failed_tasks, "task"), counted(repeated_stages, "stage")),
      .fixes = {"If it happened once, nothing: Spark computes the lost work again.",
                "Turn on the external shuffle service, so that shuffle data outlives its executor.",
                "If it recurs, read the cluster's event log, and move off spot nodes."},
      .false_fixes = {"Chasing the FetchFailed errors: they follow from the loss."},
  };
  if (failure.says({"code 137"}))
    finding.evidence +=
        " Code 137 is a kill from outside; the node's own log shows whether it was for memory.";
  return finding;
}

}  // namespace firedrill::lab
