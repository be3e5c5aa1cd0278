#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

namespace firedrill {

// The rows that one node of a plan put out, at full size. A task that runs again replaces its count.
class RowTally {
 public:
  void set(int partition, std::int64_t rows) {
    if (partition >= std::ssize(by_partition_)) by_partition_.resize(partition + 1);
    by_partition_[partition] = rows;
  }

  // None until a task has counted it.
  [[nodiscard]] std::optional<std::int64_t> total() const {
    if (by_partition_.empty()) return std::nullopt;
    std::int64_t sum = 0;
    for (const std::int64_t rows : by_partition_) sum += std::min(rows, INT64_MAX - sum);
    return sum;
  }

 private:
  std::vector<std::int64_t> by_partition_;
};

}  // namespace firedrill
