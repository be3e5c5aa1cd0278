#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>

namespace firedrill {

// The rows that one node of a plan put out, at full size. A task that runs again replaces its count.
class RowTally {
 public:
  void set(int partition, std::int64_t rows) { by_partition_[partition] = rows; }

  // None until a task has counted it.
  [[nodiscard]] std::optional<std::int64_t> total() const {
    if (by_partition_.empty()) return std::nullopt;
    std::int64_t sum = 0;
    for (const auto& [partition, rows] : by_partition_) sum += std::min(rows, INT64_MAX - sum);
    return sum;
  }

 private:
  std::map<int, std::int64_t> by_partition_;
};

}  // namespace firedrill
