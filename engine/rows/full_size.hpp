#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "engine/column/batch.hpp"

// What rows, keys and groups stand for at lesson scale.
namespace firedrill {

// Joins multiply weights. No count or size goes past this, so sums over many tasks still fit 64 bits.
inline constexpr std::int64_t kLargestFullSize = std::int64_t{1} << 48;
constexpr std::int64_t capped(Int128 size) {
  return size > kLargestFullSize ? kLargestFullSize : static_cast<std::int64_t>(size);
}

inline bool is_scaled(const Batch& batch) { return batch.weights.each != 1 || batch.weights.per_row; }
Weights weights_from(std::span<const std::int64_t> per_row);  // One constant if all are equal.
Weights share_weight(std::int64_t rows, std::int64_t total);  // Evenly, and at least 1 each.

// The distinct keys that each row's key stands for: the largest spread among its columns.
class KeySpreads {
 public:
  KeySpreads() = default;
  explicit KeySpreads(std::span<const Column> keys);

  [[nodiscard]] bool all_one() const { return columns_.empty(); }
  [[nodiscard]] std::int64_t at(std::int64_t row) const {
    std::int64_t spread = 1;
    for (const auto& [key, per_row] : columns_) {
      if (key.is_valid(row)) spread = std::max(spread, per_row[row]);
    }
    return spread;
  }

 private:
  std::vector<std::pair<Column, const std::int64_t*>> columns_;
};

// A list that was collected from scaled rows stands for a longer one: its bulk says how many times longer.
// It travels in the place of the column's spread. Null if the column has none.
const std::int64_t* bulk_of(const Column& column);
Column with_bulk(const Column& column, std::span<const std::int64_t> bulk);
// For lists that were computed from others: each that is as long as its source has its bulk too.
Column with_bulk_of(const Column& lists, const Column& sources);

struct GroupSize {
  std::int64_t rows = 0;    // That exist.
  std::int64_t weight = 0;  // Their sum.
};

// How many groups each group stands for, given one row of `keys` for each. That is its key's spread and,
// where the rows are too few to show every key, a share of the keys that only the full size would show.
// `domain_share` is the fraction of all possible keys that these rows could have had.
std::vector<std::int64_t> group_weights(std::span<const Column> keys, std::span<const GroupSize> sizes,
                                        double domain_share);

// The sizes of the runs of a batch that begin at `starts`, which ends with the number of rows.
std::vector<GroupSize> run_sizes(const Batch& batch, const Rows& starts);

}  // namespace firedrill
