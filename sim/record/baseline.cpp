#include "sim/record/baseline.hpp"

#include <algorithm>
#include <vector>

namespace firedrill::sim {

std::int64_t working_ms(const RunRecord& run) {
  const Duration pass =
      run.repairs.empty() ? run.duration : run.original.start + run.original.duration - run.start;
  return std::max<std::int64_t>(0, whole_ms(pass) - whole_ms(run.queued));
}

Baseline baseline_of(std::span<const std::int64_t> durations_ms) {
  // The lower of two middles, since a first run also waits for its cluster.
  const auto median_of = [](std::vector<std::int64_t>& values) {
    std::ranges::sort(values);
    return values[(values.size() - 1) / 2];
  };
  std::vector values(durations_ms.begin(), durations_ms.end());
  const std::int64_t median = median_of(values);
  for (std::int64_t& value : values) value = std::abs(value - median);
  const std::int64_t margin = std::max(median / 10, median_of(values) * 9 / 2);
  return {median, std::max<std::int64_t>(0, median - margin), median + margin,
          static_cast<int>(values.size())};
}

bool is_jump(const Baseline& baseline, std::int64_t duration_ms) {
  constexpr std::int64_t kLeastJumpMs = 30'000;
  return duration_ms > baseline.high_ms &&
         duration_ms - baseline.median_ms >= std::max(kLeastJumpMs, baseline.median_ms / 2);
}

std::optional<Baseline> job_baseline(const Record& record, std::string_view job) {
  constexpr std::size_t kMostRuns = 7;
  std::vector<std::int64_t> durations;
  for (const RunRecord& run : record.runs) {
    if (run.job != job || run.result != Result::Success || !run.repairs.empty()) continue;
    const bool jumped = durations.size() >= 2 && is_jump(baseline_of(durations), working_ms(run));
    if (jumped || durations.size() == kMostRuns) break;
    durations.push_back(working_ms(run));
  }
  if (durations.size() < 2) return std::nullopt;
  return baseline_of(durations);
}

}  // namespace firedrill::sim
