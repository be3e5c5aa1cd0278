#pragma once

#include <cstdint>

#include "sim/kernel/time.hpp"

// Where what would go on for ever ends. docs/limits.md states each.
namespace firedrill::sim {

inline constexpr std::int64_t kMaxRuns = 10'000;
inline constexpr std::int64_t kMaxFirings = 100'000;        // Of an event that repeats.
inline constexpr int kMaxRetries = 1000;                    // Of a task in a run.
inline constexpr std::int64_t kMaxEndlessRetries = 20'000;  // Of all tasks with `max_retries: -1` together.

// Each round of a program costs a Python process. So a repetition that is bound to meet its limit is ended
// after this many rounds, which are enough to show its pace.
inline constexpr int kRoundsToJudge = 50;

// Whether rounds that go on as those since `began` did would be more than `limit` by `horizon`.
constexpr bool outruns(std::int64_t rounds, Instant began, Instant now, Instant horizon, std::int64_t limit) {
  return later(began, stretched(now - began, static_cast<double>(limit) / static_cast<double>(rounds))) <
         horizon;
}

}  // namespace firedrill::sim
