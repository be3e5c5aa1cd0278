// A task takes far longer than the median because it has far more to read. If it reads no more than the
// others, the data is not to blame: see slow_node.cpp.
#include <algorithm>

#include "lab/diagnosis/stages/stage_view.hpp"

namespace firedrill::lab {
namespace {

constexpr std::int64_t kSkewTimesMedian = 10;
constexpr std::int64_t kLeastSkewedMs = 5000;

// Adaptive execution merges the small partitions into tasks that are not small, which hides part of the
// ratio. The same long wait for one oversized task is still skew.
bool holds_up_stage(const StageView& view, const TaskView& task) {
  constexpr std::int64_t kLongWaitMs = 60'000;
  if (task.ms > kLeastSkewedMs && task.ms > kSkewTimesMedian * view.median.ms) return true;
  const bool dwarfs = task.bytes > 5 * view.median.bytes || task.rows > 5 * view.median.rows;
  return dwarfs && task.ms > 4 * view.median.ms && task.ms - view.median.ms > kLongWaitMs &&
         2 * task.ms > view.elapsed_ms();
}

// A task that has not ended may have reported nothing yet. It counts if the node did its other tasks in time.
bool is_overdue_on_sound_node(const StageView& view, const TaskView& task) {
  if (task.finished || view.shuffle_read_bytes == 0) return false;
  std::vector<std::int64_t> neighbours;
  for (const TaskView& other : view.tasks) {
    if (other.finished && other.record->executor == task.record->executor) neighbours.push_back(other.ms);
  }
  return !neighbours.empty() && median_of(std::move(neighbours)) <= 2 * view.median.ms;
}

std::string skew_evidence(const StageView& view, const TaskView& task) {
  std::string text =
      fmt::format("Task {} of stage {} {} {}, {} the median of {}.", task.record->index, view.stage->id,
                  task.finished ? "took" : "had not ended after", duration_text(task.ms),
                  times_text(task.ms, view.median.ms), duration_text(view.median.ms));
  if (view.is_oversized(task)) {
    text += fmt::format(" It read {} ({}) where the median task read {} ({}).", size_text(task.bytes),
                        counted(task.rows, "row"), size_text(view.median.bytes),
                        counted(view.median.rows, "row"));
  } else {
    text += " It has not reported its size, but its executor ran other tasks at the usual speed.";
  }
  const auto spilling =
      std::ranges::count_if(view.tasks, [](const TaskView& other) { return other.spilled > 0; });
  if (task.spilled > 0 && 4 * spilling <= std::ssize(view.tasks)) {
    text += fmt::format(
        " It spilled {} to disk, and only {} of {} spilled at all, so memory is not short in general.",
        size_text(task.spilled), count_text(spilling), counted(std::ssize(view.tasks), "task"));
  }
  if (view.stage->hot_key) text += " " + hot_key_text(*view.stage->hot_key);
  return text;
}

std::vector<std::string> key_skew_fixes(const StageView& view) {
  const std::optional<HotKey>& key = view.stage->hot_key;
  std::vector<std::string> fixes;
  if (!key) {
    fixes.emplace_back(
        "Count the rows of each key. If the largest is NULL or a placeholder, filter it out before the "
        "shuffle.");
  } else if (key->value == "NULL") {
    fixes.push_back(fmt::format(
        "Filter out the rows where {} is NULL before the shuffle, or send them to a table of their own.",
        key->columns));
  } else {
    fixes.push_back(fmt::format(
        "If {} = {} is a placeholder or bad data, filter it out before the shuffle, or handle it apart.",
        key->columns, key->value));
  }
  const std::string plan = view.plan();
  // In Spark's own logs, code generation hides a join's name from its stage.
  const bool joins =
      view.runs({"SortMergeJoin", "ShuffledHashJoin"}) ||
      (view.stage->parents.size() > 1 && mentions(plan, {"SortMergeJoin", "ShuffledHashJoin"}));
  if (!joins) {
    fixes.emplace_back(
        "Use an aggregate that each map task can begin, such as sum or max, or add a column to the key. "
        "Adaptive execution splits only joins.");
    fixes.emplace_back("Salt the key: group by it and a random suffix, then combine the partial results.");
    return fixes;
  }
  if (!view.is_adaptive()) {
    fixes.emplace_back(
        "Adaptive execution is off. Remove spark.sql.adaptive.enabled = false, and it splits the large "
        "partition.");
  } else if (view.setting("spark.sql.adaptive.skewJoin.enabled", "true") == "false") {
    fixes.emplace_back(
        "Remove spark.sql.adaptive.skewJoin.enabled = false, so that the large partition is split.");
  } else if (!plan.contains("skew=true")) {
    fixes.emplace_back(
        "Adaptive execution is on but did not split this join. If a later step needs the same partitioning, "
        "set spark.sql.adaptive.forceOptimizeSkewedJoin = true.");
  }
  fixes.emplace_back(
      "If the other side of the join fits in memory, broadcast it, so that the large side is not shuffled.");
  fixes.emplace_back(
      "Salt the key: add a random suffix on the large side, and repeat the matching rows on the other.");
  return fixes;
}

std::optional<Suspect> skew_in_stage(const StageView& view) {
  const TaskView& slowest = *std::ranges::max_element(view.tasks, {}, &TaskView::ms);
  const TaskView* task = nullptr;
  for (const TaskView& candidate : view.tasks) {
    if (view.is_oversized(candidate) && (task == nullptr || candidate.ms > task->ms)) task = &candidate;
  }
  if (task != &slowest && is_overdue_on_sound_node(view, slowest)) task = &slowest;
  if (task == nullptr || !holds_up_stage(view, *task)) return std::nullopt;

  Finding finding{
      .cause = "data_skew",
      .title =
          fmt::format("Stage {} waits for a task that has far more data than the others", view.stage->id),
      .evidence = skew_evidence(view, *task),
      .false_fixes =
          {"More nodes: one core still works through the large partition while the others sit idle."},
      .place = view.place,
  };
  if (view.shuffle_read_bytes > 0) {
    finding.fixes = key_skew_fixes(view);
    finding.false_fixes.emplace_back(
        "More shuffle partitions: all rows of one key go to one partition, however many there are.");
  } else {
    finding.fixes = {
        "Repartition right after the read, so that later steps share the rows.",
        "Rewrite the input as files of even size, in a format that can be split, such as Parquet."};
  }
  finding.false_fixes.emplace_back("Retries or speculation: another attempt has the same rows to read.");
  return Suspect{std::move(finding), Urgency::CostsTime, task->ms - view.median.ms};
}

}  // namespace

std::optional<Suspect> find_data_skew(Stages stages) { return worst_stage(stages, skew_in_stage); }

}  // namespace firedrill::lab
