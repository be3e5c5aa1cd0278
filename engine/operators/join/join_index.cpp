#include "engine/operators/join/join_index.hpp"

#include <algorithm>

namespace firedrill {

JoinIndex::JoinIndex(Batch rows, std::vector<Column> keys, Order order)
    : rows_(std::move(rows)), keys_(std::move(keys)), spreads_(keys_) {
  const Rows ids = table_.insert(keys_, rows_.rows);
  buckets_ = bucket_rows(ids, table_.size());
  if (order == Order::OldestFirst || is_unique()) return;
  for (RowIndex id = 0; id < table_.size(); ++id) {
    std::reverse(buckets_.rows.begin() + buckets_.starts[id],
                 buckets_.rows.begin() + buckets_.starts[id + 1]);
  }
}

Rows JoinIndex::find(std::span<const Column> keys, std::int64_t rows) const {
  Rows ids = table_.find(keys, rows);
  for (const Column& key : keys) {
    for (std::int64_t row = 0; key.may_have_nulls() && row < rows; ++row)
      ids[row] = key.is_valid(row) ? ids[row] : kNoId;
  }
  return ids;
}

bool has_null_key(std::span<const Column> keys, std::int64_t row) {
  return std::ranges::any_of(keys, [&](const Column& key) { return key.is_null(row); });
}

}  // namespace firedrill
