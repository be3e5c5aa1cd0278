#pragma once

#include <span>
#include <vector>

#include "engine/rows/text_ids.hpp"

namespace firedrill {

// Numbers the distinct rows of key columns from 0, in the order they are first seen. Keys are equal as they
// are in GROUP BY: NULL equals NULL, NaN equals NaN and -0.0 equals 0.0. With no columns all rows are equal.
//
// Each column numbers its own values, and each further column pairs its id with the id of those before it.
// So one table of words serves keys of every shape.
class KeyTable {
 public:
  Rows insert(std::span<const Column> keys, std::int64_t rows);
  // kNoId for a key that was never inserted. Several threads may call it at once.
  [[nodiscard]] Rows find(std::span<const Column> keys, std::int64_t rows) const;
  [[nodiscard]] RowIndex size() const { return size_; }

 private:
  // The values of one column that is not a struct.
  class ValueIds {
   public:
    Rows insert(const Column& values);
    [[nodiscard]] Rows find(const Column& values) const;
    [[nodiscard]] RowIndex size() const { return words_.size() + texts_.size(); }

   private:
    Rows insert_codes(const Coding& coding);

    WordIds words_;
    TextIds texts_;
    Column dictionary_;  // The latest.
    Rows entry_ids_;     // Of its entries that have been met.
  };
  struct Level {
    ValueIds values;
    PairIds pairs;
  };

  std::vector<Level> levels_;
  RowIndex size_ = 0;
};

// Given what insert() returned, and the table's size before it, the row at which each new key first appears.
Rows first_rows_of_new_keys(const Rows& ids, RowIndex size_before);

}  // namespace firedrill
