// Tasks of ordinary size spill, so the partitions are too large for the memory. Spill in the oversized tasks
// alone is a symptom of skew, and is reported there.
#include <algorithm>

#include "lab/diagnosis/stages/stage_view.hpp"

namespace firedrill::lab {
namespace {

std::string memory_per_core_text(const StageView& view) {
  const auto& executors = view.application->executors;
  const auto id = static_cast<std::size_t>(view.tasks.front().record->executor);
  if (id >= executors.size() || executors[id].cores == 0 || executors[id].unified_memory == Bytes{})
    return "";
  return fmt::format(" A task can count on about {} of memory.",
                     size_text(executors[id].unified_memory.count() / executors[id].cores));
}

std::optional<Suspect> spill_in_stage(const StageView& view) {
  std::int64_t spilling = 0;
  std::int64_t spilling_ms = 0;
  std::int64_t in_memory = 0;
  for (const TaskView& task : view.tasks) {
    if (task.spilled == 0 || view.is_oversized(task)) continue;
    ++spilling;
    spilling_ms += task.ms;
    in_memory += task.record->metrics.spill_memory_bytes.count();
  }
  if (4 * spilling <= std::ssize(view.tasks)) return std::nullopt;

  Finding finding{
      .cause = "spill",
      .title = fmt::format("The partitions of stage {} do not fit in memory", view.stage->id),
      .evidence = fmt::format(
          "{} of {} in stage {} spilled, {} to disk in all ({} as it was held in memory). The median task "
          "read {} and the largest {}. Tasks of ordinary size spill, so skew is not the cause.{}",
          count_text(spilling), counted(std::ssize(view.tasks), "task"), view.stage->id,
          size_text(view.total.spilled), size_text(in_memory), size_text(view.median.bytes),
          size_text(std::ranges::max(view.tasks, {}, &TaskView::bytes).bytes), memory_per_core_text(view)),
      .fixes = {view.shuffle_read_bytes > 0
                    ? fmt::format("Make the partitions smaller: raise spark.sql.shuffle.partitions well "
                                  "above the {} that this stage ran.",
                                  counted(view.stage->task_count, "task"))
                    : "Make the partitions smaller: lower spark.sql.files.maxPartitionBytes.",
                "Read less: drop the columns and rows that the result does not need, before this stage.",
                "Use memory-optimised nodes, which have more memory for each core."},
      .false_fixes = {"More nodes of the same type: each task still has the same rows and the same memory.",
                      "Salting: no key is hot."},
      .place = view.place,
  };
  // The metrics do not time a spill. A third of the spilling tasks' share of the stage is a fair guess.
  return Suspect{std::move(finding), Urgency::CostsTime,
                 mul_div(view.elapsed_ms(), spilling_ms, 3 * std::max<std::int64_t>(view.total.ms, 1))};
}

}  // namespace

std::optional<Suspect> find_spill(Stages stages) { return worst_stage(stages, spill_in_stage); }

}  // namespace firedrill::lab
