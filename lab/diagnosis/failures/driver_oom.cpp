// Too much was brought to the one process that runs the program: rows, a broadcast table or a file listing.
#include <algorithm>

#include "lab/diagnosis/failures/failure.hpp"

namespace firedrill::lab {
namespace {

std::string last_call_text(const Failure& failure) {
  if (failure.error == nullptr) return "";
  const auto calls =
      std::ranges::find_last_if(failure.attempt->application.calls, [&](const sim::CallRecord& entry) {
        return entry.call.line == failure.error->line && !entry.jobs.empty();
      });
  return calls.empty() ? "" : fmt::format(" The program was in {}().", calls.front().call.name);
}

std::string first_driver_fix(const Failure& failure) {
  const auto& jobs = failure.attempt->application.jobs;
  if (failure.says({"broadcast"}))
    return "Do not broadcast this table: remove the hint, or lower spark.sql.autoBroadcastJoinThreshold.";
  if (!jobs.empty() && mentions(jobs.back().description, {"Listing leaf files"}))
    return "List fewer files: read only the partitions that you need, and compact small files.";
  if (failure.attempt->application.stages.empty())
    return "Bring less to the driver: collect fewer rows, and list fewer files by compacting small ones.";
  return "Leave the rows on the executors: aggregate or limit before collect() or toPandas(), or write the "
         "result to a table.";
}

}  // namespace

std::optional<Finding> explain_driver_oom(const Failure& failure) {
  const bool refused = failure.says({"maxResultSize", "Cannot broadcast the table"});
  const bool died = failure.says({"OutOfMemoryError", "MemoryError"});
  if (!refused && !died && !failure.says({"DRIVER_NOT_RESPONDING", "not responsive"})) return std::nullopt;
  Finding finding{
      .cause = "driver_oom",
      .title = refused ? "Spark refused to bring this much to the driver"
               : died  ? "The driver ran out of memory"
                       : "The driver nearly ran out of memory",
      .evidence = failure.quoted() + last_call_text(failure),
      .fixes = {first_driver_fix(failure), "Use a larger driver node. That lasts until the data grows."},
      .false_fixes = {"More or larger workers: everything still ends up in the driver's heap."},
  };
  if (std::ranges::none_of(failure.attempt->application.executors, was_lost))
    finding.evidence += " No executor was lost.";
  if (failure.says({"maxResultSize"}))
    finding.false_fixes.emplace_back(
        "Lifting spark.driver.maxResultSize: the limit is what keeps the driver alive.");
  return finding;
}

}  // namespace firedrill::lab
