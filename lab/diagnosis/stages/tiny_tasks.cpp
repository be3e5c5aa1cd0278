// So many tasks with so little each that launching them, or opening their files, is the work.
#include "lab/diagnosis/stages/stage_view.hpp"

namespace firedrill::lab {
namespace {

// Thousands of brief tasks, or fewer that have next to nothing to read. Spark packs small files into tasks,
// which then are not brief: they spend their time opening files.
bool has_tiny_tasks(const StageView& view) {
  const auto count = std::ssize(view.tasks);
  const bool brief = view.median.ms < 500;
  const bool nearly_empty =
      view.median.bytes < mebibytes(1).count() && view.median.rows < 50'000 && view.total.bytes > 0;
  const bool scans_files = view.shuffle_read_bytes == 0;
  return (count >= 5000 && brief) || (count >= 1000 && brief && nearly_empty) ||
         (count >= 250 && scans_files && nearly_empty);
}

std::optional<Suspect> tiny_tasks_in_stage(const StageView& view) {
  if (!has_tiny_tasks(view)) return std::nullopt;
  Finding finding{
      .cause = "tiny_tasks",
      .title = fmt::format("Stage {} is cut into far more tasks than its data needs", view.stage->id),
      .evidence =
          fmt::format("Stage {} ran {} over {} and took {}. The median task read {} ({}) in {}.",
                      view.stage->id, counted(std::ssize(view.tasks), "task"), size_text(view.total.bytes),
                      duration_text(view.elapsed_ms()), size_text(view.median.bytes),
                      counted(view.median.rows, "row"), duration_text(view.median.ms)),
      .false_fixes = {"More nodes: the driver still lists every file and launches every task, one by one."},
      .place = view.place,
  };
  if (view.shuffle_read_bytes > 0) {
    if (!view.is_adaptive())
      finding.fixes.emplace_back(
          "Adaptive execution is off. Remove spark.sql.adaptive.enabled = false, and it merges small "
          "partitions.");
    finding.fixes.emplace_back(
        "Lower spark.sql.shuffle.partitions, or the number given to repartition, to a small multiple of the "
        "cores.");
  } else if (view.total.bytes > 0) {
    finding.evidence +=
        " Spark packs small files into tasks, so tasks this empty mean very many, very small files.";
    finding.fixes = {
        "Compact the input into files of 100 MB or more.",
        "Have the job that writes them write fewer: coalesce first, and partition by a coarser column."};
    finding.false_fixes.emplace_back("Fewer shuffle partitions: the files decide how many tasks a scan has.");
  } else {
    finding.fixes = {"Ask for fewer partitions where the data is made, or list fewer files and folders."};
  }
  return Suspect{std::move(finding), Urgency::CostsTime, view.elapsed_ms() / 2};
}

}  // namespace

std::optional<Suspect> find_tiny_tasks(Stages stages) { return worst_stage(stages, tiny_tasks_in_stage); }

}  // namespace firedrill::lab
