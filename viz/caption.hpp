#pragma once

#include <cstdint>
#include <string>

namespace firedrill::viz {

// What a report can say that the record does not. All of it may be left out.
struct Caption {
  std::string title;
  std::string about;
  std::string variant;  // Empty for the scenario as it is written.
  std::string variant_about;
  std::int64_t largest_weight = 1;  // The most rows that one row of the data stands for.
};

// What gives an exercise away: findings, hot keys, the scenario's events, its expectations and its `about`.
// When hidden they are not in a report at all.
enum class Spoilers { Shown, Hidden };

}  // namespace firedrill::viz
