// A cluster or a session was asked for something that cannot be.
#include "lab/diagnosis/failures/failure.hpp"

namespace firedrill::lab {

std::optional<Finding> explain_invalid_config(const Failure& failure) {
  Finding finding{
      .cause = "invalid_config",
      .title = "The cluster's definition is not valid",
      .evidence = failure.quoted(),
      .false_fixes = {"Retries or a repair: the same definition is refused each time."},
  };
  if (failure.cluster_code_has({"INIT_SCRIPT"})) {
    finding.title = "An init script's path leads to no file";
    finding.fixes = {"Correct the path in the cluster's init_scripts, or put the script where it points."};
  } else if (failure.cluster_code_has({"SPARK_STARTUP", "SPARK_ERROR"}) ||
             failure.says({"[INVALID_CONF_VALUE", "[CANNOT_MODIFY_CONFIG", "[CANNOT_MODIFY_STATIC_CONFIG",
                           "[SQL_CONF_NOT_FOUND"})) {
    finding.title = "Spark refuses one of its settings";
    finding.fixes = {"Correct or remove the setting that the message names.",
                     "Keep settings with the job's definition, so that a change is reviewed."};
  } else if (failure.cluster_code_has({"INVALID_"}) ||
             (failure.stopped_cluster() && failure.attempt->termination_code == "INVALID_CLUSTER_REQUEST")) {
    finding.fixes = {
        "Correct the field that the message names, such as the runtime version, the node type or the pool."};
  } else {
    return std::nullopt;
  }
  return finding;
}

}  // namespace firedrill::lab
