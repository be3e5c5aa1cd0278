// Something did not answer: the control plane, an executor, or a system that the program calls.
#include "lab/diagnosis/failures/failure.hpp"

namespace firedrill::lab {

std::optional<Finding> explain_network(const Failure& failure) {
  Finding finding{.cause = "network", .evidence = failure.quoted()};
  const bool went_silent = failure.says({"heartbeat timed out"});
  if (failure.cluster_code_has({"NETWORK", "BOOTSTRAP", "TUNNEL", "SUBNET", "UNREACHABLE"})) {
    finding.title = "The cluster's nodes cannot reach the control plane";
    finding.fixes = {"Run the job on serverless compute until the network is mended.",
                     "Have the subnet's routes, firewall and security groups checked."};
    finding.false_fixes = {"Another node type, or retries: the new nodes start in the same network."};
  } else if (went_silent || (failure.says({"FetchFailed"}) && !failure.says({"ExecutorLostFailure"}))) {
    finding.title = "An executor could not be reached";
    finding.fixes = {"If it happened once, nothing: Spark computes the lost work again.",
                     "For short outages, raise spark.network.timeout and spark.shuffle.io.maxRetries.",
                     "Check that node's network, and its pauses for garbage collection, which look the same "
                     "from outside."};
    finding.false_fixes = {"Changing the query: the tasks were sound."};
  } else if (!failure.says({"ExecutorLostFailure"}) &&
             failure.says({"ConnectionError", "ConnectException", "connection reset", "connection refused",
                           "ConnectionReset", "timed out", "TimeoutError", "SocketException", "UnknownHost",
                           "unreachable", "service unavailable", "IOError:"})) {
    finding.title = "A call to another system failed";
    finding.fixes = {"Repair the run once that system answers again.",
                     "Give the task a few retries with a pause between them, and make it safe to run twice."};
    finding.false_fixes = {"A larger cluster: the fault is outside it."};
  } else {
    return std::nullopt;
  }
  return finding;
}

}  // namespace firedrill::lab
