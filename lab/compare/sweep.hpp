#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "lab/host.hpp"
#include "sim/scenario/scenario.hpp"

namespace firedrill::lab {

// A Spark setting, `variant`, or a dotted path into the scenario, and the values to try.
struct Axis {
  std::string key;
  std::vector<std::string> values;
};
Axis read_axis(const std::string& option);  // KEY=A,B,C. Throws InputError.

// The figures are sums over all runs of the scenario.
struct SweepPoint {
  std::vector<std::string> values;  // One for each axis.
  std::string result;               // Of the first run that did not succeed, or "SUCCESS".
  std::int64_t duration_ms = 0;
  double dollars = 0;
  std::int64_t shuffle_bytes = 0;
  std::int64_t spill_bytes = 0;
  std::vector<std::string> findings;
};

// Simulates every combination. The first axis changes slowest. Throws InputError.
std::vector<SweepPoint> sweep(const std::filesystem::path& file, const sim::Overrides& overrides,
                              std::span<const Axis> axes, const Host& host);

}  // namespace firedrill::lab
