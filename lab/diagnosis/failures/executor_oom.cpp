// An executor ran out of heap, or its container out of the memory beside the heap, where Python runs.
#include <algorithm>

#include "lab/diagnosis/failures/failure.hpp"
#include "lab/diagnosis/stages/stage_view.hpp"

namespace firedrill::lab {
namespace {

std::string losses_text(const sim::ApplicationRecord& application) {
  const auto lost = std::ranges::find_if(application.executors, was_lost);
  if (lost == application.executors.end()) return "";
  std::string text = fmt::format(" The application lost {}",
                                 counted(std::ranges::count_if(application.executors, was_lost), "executor"));
  if (lost->heap > Bytes{})
    text +=
        fmt::format(", with {} of heap for {}", size_text(lost->heap.count()), counted(lost->cores, "core"));
  return text + ".";
}

const HotKey* hot_key_near(const Failure& failure) {
  if (failure.stage == nullptr) return nullptr;
  for (const sim::StageRecord& stage : failure.attempt->application.stages) {
    if (stage.id == failure.stage->id && stage.hot_key) return &*stage.hot_key;
  }
  return nullptr;
}

bool starts_with_aggregate(const sim::StageRecord& stage) {
  return stage.operators.size() > 1 && stage.operators[1].ends_with("HashAggregate");
}

}  // namespace

std::optional<Finding> explain_executor_oom(const Failure& failure) {
  const bool outside_heap =
      failure.says({"exceeding memory limits", "exceeding physical memory", "OOMKilled"});
  const bool in_task = failure.says({"ExecutorLostFailure", "Lost task", "SparkOutOfMemoryError",
                                     "UNABLE_TO_ACQUIRE_MEMORY"}) ||
                       failure.stage != nullptr;
  if (!in_task || (!outside_heap && !failure.says({"OutOfMemoryError", "exited with code 52",
                                                   "Exit status: 52", "UNABLE_TO_ACQUIRE_MEMORY"})))
    return std::nullopt;

  Finding finding{
      .cause = "executor_oom",
      .title = outside_heap ? "Executors are killed for the memory that they use outside the heap"
                            : "Executors run out of memory",
      .evidence = failure.quoted() + losses_text(failure.attempt->application),
      .false_fixes = {"A larger driver: it is not the process that ran out.",
                      "More nodes of the same type: each task still has the same rows and the same memory."},
  };
  if (const HotKey* key = hot_key_near(failure)) {
    finding.evidence += " " + hot_key_text(*key);
    if (starts_with_aggregate(*failure.stage))
      finding.evidence += " Each of those rows is a partial aggregate of many.";
    finding.fixes.emplace_back(
        "Treat the skew first: set the hot key aside, or split its group with a further key column.");
    finding.false_fixes.emplace_back("More shuffle partitions: all rows of one key stay in one partition.");
  } else if (failure.stage == nullptr || !failure.stage->parents.empty()) {
    finding.fixes.emplace_back(
        "Make the partitions smaller: raise spark.sql.shuffle.partitions. If one key is most of a partition, "
        "treat that skew first.");
  }
  finding.fixes.emplace_back(
      outside_heap ? "Hand Python less at once: lower spark.sql.execution.arrow.maxRecordsPerBatch, and keep "
                     "large groups out of applyInPandas."
                   : "Hold less at once: collect_list and its like keep a whole group on the heap, and "
                     "cannot spill it.");
  finding.fixes.emplace_back(
      "Give each task more memory: memory-optimised nodes, or fewer cores for each executor.");
  if (outside_heap)
    finding.false_fixes.emplace_back("A larger heap on the same node: it leaves Python even less.");
  return finding;
}

}  // namespace firedrill::lab
