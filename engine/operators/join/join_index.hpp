#pragma once

#include <span>
#include <vector>

#include "engine/column/batch.hpp"
#include "engine/rows/full_size.hpp"
#include "engine/rows/key_table.hpp"
#include "engine/rows/sort_rows.hpp"

namespace firedrill {

// The side of a join that is held in memory, by key. Without keys, every row matches all of it.
class JoinIndex {
 public:
  // Spark's hash tables give a key's newest row first; its merge and loops give the oldest.
  enum class Order { OldestFirst, NewestFirst };
  JoinIndex(Batch rows, std::vector<Column> keys, Order order);

  [[nodiscard]] const Batch& rows() const { return rows_; }
  [[nodiscard]] const std::vector<Column>& keys() const { return keys_; }
  [[nodiscard]] RowIndex key_count() const { return table_.size(); }
  // Then a key's id is its row.
  [[nodiscard]] bool is_unique() const { return key_count() == rows_.rows; }

  // Each row's key id; kNoId if there is no such key, or if it holds a NULL.
  [[nodiscard]] Rows find(std::span<const Column> keys, std::int64_t rows) const;
  [[nodiscard]] std::span<const RowIndex> matches(RowIndex id) const {
    return {buckets_.rows.data() + buckets_.starts[id], buckets_.rows.data() + buckets_.starts[id + 1]};
  }

  // The distinct keys that a row's key stands for. A key that is unique here is so at full size too.
  [[nodiscard]] std::int64_t spread(RowIndex row) const {
    return std::max(spreads_.at(row), is_unique() && !keys_.empty() ? rows_.weights.at(row) : 1);
  }

 private:
  Batch rows_;
  std::vector<Column> keys_;
  KeySpreads spreads_;
  KeyTable table_;
  Buckets buckets_;
};

bool has_null_key(std::span<const Column> keys, std::int64_t row);

}  // namespace firedrill
