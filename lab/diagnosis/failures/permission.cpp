// The identity that the job or its cluster runs as may not do something.
#include "lab/diagnosis/failures/failure.hpp"

namespace firedrill::lab {

std::optional<Finding> explain_permission(const Failure& failure) {
  Finding finding{
      .cause = "permission",
      .evidence = failure.quoted(),
      .false_fixes = {"Retries: the answer is the same until the right is granted.",
                      "Running it as yourself: your rights are not the job's, and the schedule fails again."},
  };
  if (failure.cluster_code_has({"AUTHORIZATION", "PERMISSION", "INSTANCE_PROFILE"})) {
    finding.title = "The cloud refused the cluster's role";
    finding.fixes = {"Name a role or instance profile that exists and that the workspace may use.",
                     "Have the cloud account's owner restore the role."};
    return finding;
  }
  if (!failure.says({"INSUFFICIENT_PERMISSIONS", "PERMISSION_DENIED", "permission denied", "AccessDenied",
                     "access denied", "PermissionError", "AccessControlException", "403 Forbidden",
                     "unauthorized", "credential", "token expired", "expired token", "token has expired"}) ||
      failure.says({"[UNRESOLVED_", "NameError", "KeyError", "SyntaxError", "[PATH_NOT_FOUND", "[CAST_"})) {
    return std::nullopt;
  }
  finding.title = "The job lacks a permission or a valid credential";
  finding.fixes = {
      "Give the identity that the job runs as what the message names, then repair the run: tasks that "
      "succeeded are kept.",
      "Keep grants and credentials under version control, so that they do not change unseen."};
  finding.false_fixes.emplace_back("A whole new run: it repeats the work that already succeeded.");
  if (failure.worked_before)
    finding.evidence += " The same code worked before, so something was revoked or has expired.";
  return finding;
}

}  // namespace firedrill::lab
