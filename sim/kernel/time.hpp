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
constexpr std::int64_t micros_since_1970(std::int64_t start_micros, Instant instant) {
  return start_micros + std::chrono::floor<std::chrono::microseconds>(instant.time_since_epoch()).count();
}

// Absurd work, such as a cross join of two large tables, stops the clock at its end rather than wrapping it.
constexpr Instant later(Instant from, Duration delay) {
  return delay >= Instant::max() - from ? Instant::max() : from + delay;
}
constexpr Duration from_nanoseconds(double count) {
  constexpr double kLongest = 0x1p62;
  return Duration{static_cast<std::int64_t>(count < kLongest ? count : kLongest)};
}
constexpr Duration stretched(Duration duration, double factor) {
  return from_nanoseconds(static_cast<double>(duration.count()) * factor);
}

// A bandwidth.
struct Rate {
  Bytes per_second;
  friend constexpr auto operator<=>(Rate, Rate) = default;
};
constexpr Rate gigabits_per_second(std::int64_t count) { return {Bytes{count * 125'000'000}}; }

}  // namespace firedrill::sim
