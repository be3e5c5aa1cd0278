// Growth without a step: the latest runs are well above the earliest, and the order of the durations
// agrees with the order of the runs (Kendall's tau), which noise alone does not give.
#include <algorithm>

#include "lab/diagnosis/history/history.hpp"
#include "sim/record/baseline.hpp"

namespace firedrill::lab {
namespace {

constexpr std::size_t kFewestRunsForTrend = 5;
constexpr std::int64_t kLeastGrowthMs = 10'000;

std::int64_t median_ms(std::span<const TimedRun> runs) {
  return sim::baseline_of(runs | std::views::transform(&TimedRun::ms) | std::ranges::to<std::vector>())
      .median_ms;
}

bool rises_steadily(std::span<const TimedRun> runs) {
  constexpr std::size_t kMostCompared = 200;
  const std::size_t stride = runs.size() / kMostCompared + 1;
  std::int64_t rising = 0;
  std::int64_t pairs = 0;
  for (std::size_t early = 0; early < runs.size(); early += stride) {
    for (std::size_t late = early + stride; late < runs.size(); late += stride, ++pairs)
      rising += runs[late].ms > runs[early].ms ? 1 : 0;
  }
  return 4 * rising >= 3 * pairs;
}

}  // namespace

std::optional<Suspect> find_gradual_slowdown(const sim::Record& record, std::span<const TimedRun> runs) {
  if (runs.size() < kFewestRunsForTrend) return std::nullopt;
  if (runs[0].ms > runs[1].ms) runs = runs.subspan(1);  // The first run may have waited for its cluster.
  const std::size_t ends = std::min<std::size_t>(3, runs.size() / 2);
  const std::int64_t early = median_ms(runs.first(ends));
  const std::int64_t late = std::min(median_ms(runs.last(ends)), runs.back().ms);
  if (late - early < std::max(kLeastGrowthMs, early / 4) || !rises_steadily(runs)) return std::nullopt;

  const TimedRun& first = runs.front();
  const TimedRun& last = runs.back();
  const Change change = change_between(record, first, last);
  Finding finding{
      .cause = "gradual_slowdown",
      .title = fmt::format("Job {} gets a little slower with every run", last.run->job),
      .evidence = fmt::format(
          "It went from {} in {} to {} in {}, about {} more each time, with no single jump.{}",
          duration_text(first.ms), run_text(first.index), duration_text(last.ms), run_text(last.index),
          duration_text((last.ms - first.ms) / (std::ssize(runs) - 1)), change.text),
      .fixes =
          {"If small files are piling up, compact them, and schedule that as maintenance.",
           "Read only what is new: filter on the partition column, or load incrementally with a checkpoint.",
           "If the data has really grown, size the cluster and the shuffle partitions for it."},
      .false_fixes = {"Looking for the one change that did it: there is no day on which it began.",
                      "Raising the timeout: the job will grow into the new one."},
      .place = change.place,
  };
  return Suspect{std::move(finding), Urgency::CostsTime, last.ms - first.ms};
}

}  // namespace firedrill::lab
