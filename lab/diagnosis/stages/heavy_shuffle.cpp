// The program moves its data between stages more than once over, or for a join that a broadcast could do.
// Otherwise a join or a group-by has to shuffle what it reads once, so that is no finding, however large.
#include <algorithm>
#include <map>

#include "lab/diagnosis/stages/stage_view.hpp"

namespace firedrill::lab {
namespace {

constexpr std::int64_t kLeastShuffled = gibibytes(10).count();

// A small source that is shuffled for the same join as `large`.
const StageView* broadcastable_side(Stages stages, const StageView& large) {
  const std::string plan = large.plan();
  const std::string_view final_plan = std::string_view(plan).substr(0, plan.find("Initial Plan"));
  if (large.shuffle_write_bytes < kLeastShuffled || final_plan.contains("FullOuter") ||
      !mentions(final_plan, {"SortMergeJoin", "ShuffledHashJoin"}))
    return nullptr;
  const auto query_of = [](const StageView& view) { return view.application->jobs[view.stage->job].query; };
  const auto small = std::ranges::find_if(stages, [&](const StageView& view) {
    return query_of(view) == query_of(large) && view.stage->attempt == 0 && view.shuffle_read_bytes == 0 &&
           view.shuffle_write_bytes > 0 && view.shuffle_write_bytes < mebibytes(100).count();
  });
  return small == stages.end() ? nullptr : &*small;
}

}  // namespace

std::optional<Suspect> find_heavy_shuffle(Stages stages) {
  std::int64_t shuffled = 0;
  std::int64_t shuffled_rows = 0;
  std::int64_t shuffles = 0;
  std::int64_t input = 0;
  std::int64_t elapsed_ms = 0;
  std::map<std::int64_t, int> scans;  // By rows read: a source that is read again has the same count.
  for (const StageView& view : stages) {
    if (view.stage->attempt > 0) continue;
    std::int64_t input_rows = 0;
    for (const TaskView& task : view.tasks) {
      input_rows += task.record->metrics.input_records;
      shuffled_rows += task.record->metrics.shuffle_write_records;
    }
    if (input_rows > 0 && ++scans[input_rows] == 1) input += view.total.bytes - view.shuffle_read_bytes;
    shuffled += view.shuffle_write_bytes;
    shuffles += view.shuffle_write_bytes > 0 ? 1 : 0;
    elapsed_ms += view.shuffle_write_bytes > 0 ? view.elapsed_ms() : 0;
  }
  std::int64_t source_rows = 0;
  for (const auto& [rows, times] : scans) source_rows += rows;
  if (shuffled < kLeastShuffled) return std::nullopt;

  const StageView& largest = *std::ranges::max_element(stages, {}, &StageView::shuffle_write_bytes);
  const StageView* small = broadcastable_side(stages, largest);
  const bool repeats = 2 * shuffled_rows >= 3 * source_rows;
  if (!repeats && small == nullptr) return std::nullopt;
  Finding finding{
      .cause = "heavy_shuffle",
      .title = repeats ? "The job moves its rows between stages again and again"
                       : "A join shuffles a large table to meet a small one",
      .evidence = fmt::format("{} wrote {} of shuffle data ({}) from sources of {} ({}), and took {}. The "
                              "largest is stage {}, with {}.",
                              counted(shuffles, "stage"), size_text(shuffled), counted(shuffled_rows, "row"),
                              size_text(input), counted(source_rows, "row"), duration_text(elapsed_ms),
                              largest.stage->id, size_text(largest.shuffle_write_bytes)),
      .fixes = {"Filter rows and drop columns before the first wide step. The optimizer cannot move them "
                "past a deduplication, a window, a cache or a UDF.",
                "Broadcast the small side of each join.",
                "Do each wide step once: write once, or keep a result that several actions use."},
      .false_fixes = {"Another number of shuffle partitions: the same bytes move in pieces of another size.",
                      "A repartition before the join: it is one more shuffle."},
      .place = largest.place,
  };
  if (!scans.empty() && scans.rbegin()->second > 1)
    finding.evidence += fmt::format(" The largest source was read {} times.", scans.rbegin()->second);
  if (small != nullptr)
    finding.evidence +=
        fmt::format(" Stage {} shuffled only {} for a join, which is little enough to broadcast.",
                    small->stage->id, size_text(small->shuffle_write_bytes));
  return Suspect{std::move(finding), Urgency::CostsTime, elapsed_ms / 3};
}

}  // namespace firedrill::lab
