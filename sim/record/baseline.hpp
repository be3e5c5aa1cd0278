#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "sim/record/record.hpp"

namespace firedrill::sim {

// How long a job normally takes.
struct Baseline {
  std::int64_t median_ms = 0;
  std::int64_t low_ms = 0;  // The band in which a run is unremarkable.
  std::int64_t high_ms = 0;
  int runs = 0;  // That it is drawn from.
};

// The time that a baseline is about: the first pass over the tasks, without the wait in the queue.
std::int64_t working_ms(const RunRecord& run);

// The median, and a band of three robust standard deviations but at least a tenth. Needs a duration.
Baseline baseline_of(std::span<const std::int64_t> durations_ms);

// From the job's first seven runs that succeeded unrepaired, or those before an earlier jump, so that a
// slowdown does not become its own baseline. None with fewer than two.
std::optional<Baseline> job_baseline(const Record& record, std::string_view job);

// Whether a run stands clear of a baseline: above its band, half as long again, and by half a minute.
bool is_jump(const Baseline& baseline, std::int64_t duration_ms);

}  // namespace firedrill::sim
