// A local disk filled up. On one executor that is the node's fault; on several, the job writes too much.
#include <set>

#include "lab/diagnosis/failures/failure.hpp"
#include "sim/record/summary.hpp"

namespace firedrill::lab {

std::optional<Finding> explain_full_disk(const Failure& failure) {
  if (!failure.says({"No space left on device"})) return std::nullopt;
  const sim::ApplicationRecord& application = failure.attempt->application;
  std::set<int> full;
  std::int64_t spilled = 0;
  std::int64_t shuffled = 0;
  for (const sim::StageRecord& stage : application.stages) {
    for (const sim::TaskRecord& task : stage.tasks) {
      if (task.failure && sim::failure_text(*task.failure).contains("No space left"))
        full.insert(task.executor);
      spilled += task.metrics.spill_disk_bytes.count();
      shuffled += task.metrics.shuffle_write_bytes.count();
    }
  }
  const std::string written = fmt::format(" By then tasks had written {} of shuffle data and {} of spill.",
                                          size_text(shuffled), size_text(spilled));
  if (full.size() == 1 && application.executors.size() > 1) {
    return Finding{
        .cause = "unstable",
        .title = "The disk of one node is full",
        .evidence =
            fmt::format("{} Only executor {} ran out of space.{}", failure.quoted(), *full.begin(), written),
        .fixes = {"Replace the node, by restarting the cluster.",
                  "Find what filled its disk: logs, files of other jobs, or one large partition."},
        .false_fixes = {"More memory: shuffle data goes to disk however much there is."},
    };
  }
  return Finding{
      .cause = spilled > shuffled ? "spill" : "heavy_shuffle",
      .title = "Shuffle data and spill filled the local disks",
      .evidence = failure.quoted() + written,
      .fixes = {"Filter rows and drop columns before the wide steps, and broadcast small tables.",
                "Use more nodes, or nodes with larger local disks."},
      .false_fixes = {"Retries: each attempt writes the same data."},
  };
}

}  // namespace firedrill::lab
