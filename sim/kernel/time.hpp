#pragma once

#include <chrono>
#include <cstdint>

#include "engine/base/units.hpp"

namespace firedrill::sim {

struct VirtualClock {};  // No now(): only the event loop knows the time. Its epoch is the scenario's start.
using Instant = std::chrono::time_point<VirtualClock, Duration>;

constexpr std::int64_t whole_ms(Duration duration) {
  return std::chrono::floor<std::chrono::milliseconds>(duration).count();
}
constexpr std::int64_t whole_ms(Instant instant) { return whole_ms(instant.time_since_epoch()); }

// A bandwidth.
struct Rate {
  Bytes per_second;
  friend constexpr auto operator<=>(Rate, Rate) = default;
};
constexpr Rate gigabits_per_second(std::int64_t count) { return {Bytes{count * 125'000'000}}; }

}  // namespace firedrill::sim
