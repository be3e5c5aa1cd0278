// A step in a job's durations: one run stands clear of those just before it, and the job has not recovered.
// Steady growth can be as steep, but then the steps around this one are of its size too.
#include <algorithm>

#include "lab/diagnosis/history/history.hpp"
#include "sim/record/baseline.hpp"

namespace firedrill::lab {
namespace {

sim::Baseline baseline_before(std::span<const TimedRun> runs, std::size_t at) {
  constexpr std::size_t kRecentRuns = 7;
  std::vector<std::int64_t> durations;
  for (std::size_t before = at - std::min(at, kRecentRuns); before < at; ++before)
    durations.push_back(runs[before].ms);
  return sim::baseline_of(durations);
}

bool is_lasting_step(std::span<const TimedRun> runs, std::size_t at) {
  const auto step_to = [&](std::size_t to) { return to < runs.size() ? runs[to].ms - runs[to - 1].ms : 0; };
  const sim::Baseline baseline = baseline_before(runs, at);
  const bool stands_alone = step_to(at) > 3 * std::max(at > 1 ? step_to(at - 1) : 0, step_to(at + 1) / 2) &&
                            2 * step_to(at) > runs[at].ms - baseline.median_ms;
  return stands_alone && sim::is_jump(baseline, runs[at].ms) &&
         std::ranges::all_of(runs.subspan(at),
                             [&](const TimedRun& run) { return run.ms > baseline.high_ms; });
}

}  // namespace

std::optional<Suspect> find_sudden_slowdown(const sim::Record& record, std::span<const TimedRun> runs) {
  std::size_t at = runs.size() - 1;
  while (at >= 2 && !is_lasting_step(runs, at)) --at;
  if (at < 2) return std::nullopt;

  const sim::Baseline baseline = baseline_before(runs, at);
  const TimedRun& first = runs[at];
  const Change change = change_between(record, runs[at - 1], first);
  const auto since = static_cast<std::int64_t>(runs.size() - at - 1);
  Finding finding{
      .cause = "sudden_slowdown",
      .title = fmt::format("Job {} became slow at once, in {}", first.run->job, run_text(first.index)),
      .evidence = fmt::format(
          "It took {} in {}, {} its baseline of {} (the median of the {} before; normal is {} to {}).{}{}",
          duration_text(first.ms), run_text(first.index), times_text(first.ms, baseline.median_ms),
          duration_text(baseline.median_ms), counted(baseline.runs, "run"), duration_text(baseline.low_ms),
          duration_text(baseline.high_ms),
          since == 0 ? "" : fmt::format(" It has stayed slow for {} since.", counted(since, "run")),
          change.text),
      .fixes =
          {fmt::format(
               "Find what changed just before {}: the code, a library, a setting, the cluster or a source.",
               run_text(first.index)),
           "Compare the slowest stage of that run with the same stage of the run before.",
           "Undo the change, or fix the stage that it made slow; then add a duration warning just above the "
           "baseline."},
      .false_fixes =
          {"Trusting the green status: a job can succeed and still miss its deadline.",
           "A larger cluster, before you know what changed: it hides the cause at best, at a higher price."},
      .place = change.place,
  };
  // At half weight, it follows a finding about a stage only if that explains most of the added time.
  return Suspect{std::move(finding), Urgency::CostsTime, (runs.back().ms - baseline.median_ms) / 2};
}

}  // namespace firedrill::lab
