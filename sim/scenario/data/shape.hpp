#pragma once

#include <algorithm>
#include <cstdint>

#include "engine/column/batch.hpp"

namespace firedrill::sim {

// How the rows that exist stand for the rows at full size. Each has a block of its own; the first few blocks
// are one longer if the division leaves a remainder.
struct Shape {
  std::int64_t full_rows = 0;
  std::int64_t rows = 0;

  // Small tables exist whole, and every file keeps a row.
  static Shape at_scale(std::int64_t full_rows, std::int64_t files, std::int64_t scale) {
    constexpr std::int64_t kWholeBelow = 100'000;
    if (full_rows < kWholeBelow) return {full_rows, full_rows};
    return {full_rows, std::min(full_rows, std::max(full_rows / scale, files))};
  }

  [[nodiscard]] std::int64_t weight() const { return rows == 0 ? 1 : full_rows / rows; }
  [[nodiscard]] std::int64_t longer_blocks() const { return full_rows - rows * weight(); }
  [[nodiscard]] Weights weights(std::int64_t first, std::int64_t count) const;
};

}  // namespace firedrill::sim
