#pragma once

#include <span>
#include <vector>

#include "engine/column/column.hpp"
#include "engine/expr/expr.hpp"

namespace firedrill {

// Columns and their directions.
struct RowOrder {
  std::vector<Column> columns;
  std::vector<SortKey> keys;  // One for each column.

  static RowOrder ascending(std::vector<Column> columns);
  static RowOrder of(std::vector<Column> columns, const Exprs& sort_keys);  // Other expressions ascend.

  // Negative if `row` comes before `other_row` of columns of the same types, zero for a tie.
  [[nodiscard]] int compare(std::int64_t row, std::span<const Column> others, std::int64_t other_row) const;
};

Rows all_rows(std::int64_t count);                 // 0, 1, 2...
Rows sort_rows(const RowOrder& order, Rows rows);  // Stable.

// Where each run of equal rows starts, and then the number of rows. NULL equals NULL.
Rows run_starts(std::span<const Column> columns, std::int64_t rows);

// The rows of each id together, in their order: id i has rows[starts[i]] up to rows[starts[i + 1]].
struct Buckets {
  Rows rows;
  Rows starts;
};
Buckets bucket_rows(std::span<const RowIndex> ids, RowIndex id_count);

}  // namespace firedrill
