// The cloud would not give the nodes, or took them back.
#include "lab/diagnosis/failures/failure.hpp"

namespace firedrill::lab {

std::optional<Finding> explain_cloud_capacity(const Failure& failure) {
  Finding finding{
      .cause = "cloud_capacity",
      .evidence = failure.quoted(),
      .false_fixes = {"Changing the job's code: it has no part in this."},
  };
  if (failure.cluster_code_has({"QUOTA"})) {
    finding.title = "The cluster needs more cores than the cloud account's quota has left";
    finding.fixes = {"Ask for fewer or smaller workers, or stop a cluster that is holding the quota.",
                     "Run the job on serverless compute.", "Ask the cloud provider to raise the quota."};
    finding.false_fixes.emplace_back("Retrying at once: the quota is the same until something else stops.");
  } else if (failure.cluster_code_has({"SPOT"}) ||
             (failure.says({"ExecutorLostFailure"}) && failure.says({"spot", "preempt"}))) {
    finding.title = "The cloud took back a spot node";
    finding.fixes = {"Keep the driver on demand, and let the workers fall back to on-demand nodes.",
                     "Choose an instance type or zone that is reclaimed less often."};
  } else if (failure.cluster_code_has({"CAPACITY", "STOCKOUT", "LAUNCH_FAILURE"})) {
    finding.title = "No nodes of this type were to be had";
    finding.fixes = {"Choose another instance type or zone.", "Run the job on serverless compute.",
                     "Keep idle nodes in a pool, so that a start need not ask the cloud."};
    finding.false_fixes.emplace_back(
        "A higher quota: the account may have the nodes, but there are none to give.");
  } else {
    return std::nullopt;
  }
  return finding;
}

}  // namespace firedrill::lab
