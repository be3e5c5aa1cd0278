#include "engine/rows/sort_rows.hpp"

#include <algorithm>
#include <numeric>

#include "engine/column/compare.hpp"
#include "engine/rows/words.hpp"

namespace firedrill {
namespace {

template <class Differs>
void mark_changes(const Column& column, std::vector<std::uint8_t>& changed, Differs differs) {
  if (!column.may_have_nulls()) {
    std::uint8_t* __restrict marks = changed.data();
    for (std::int64_t row = 1, size = column.size(); row < size; ++row)
      marks[row] |= static_cast<std::uint8_t>(differs(row));
    return;
  }
  for (std::int64_t row = 1; row < column.size(); ++row) {
    const bool valid = column.is_valid(row);
    changed[row] |= static_cast<std::uint8_t>(valid != column.is_valid(row - 1) || (valid && differs(row)));
  }
}

}  // namespace

RowOrder RowOrder::ascending(std::vector<Column> columns) {
  std::vector<SortKey> keys(columns.size());
  return {std::move(columns), std::move(keys)};
}

RowOrder RowOrder::of(std::vector<Column> columns, const Exprs& sort_keys) {
  RowOrder order = ascending(std::move(columns));
  for (std::size_t index = 0; index < sort_keys.size(); ++index) {
    if (const auto* key = sort_keys[index]->as<SortKey>()) order.keys[index] = *key;
  }
  return order;
}

int RowOrder::compare(std::int64_t row, std::span<const Column> others, std::int64_t other_row) const {
  for (std::size_t index = 0; index < columns.size(); ++index) {
    const int order = compare_rows(columns[index], row, others[index], other_row);
    if (order == 0) continue;
    const bool has_null = columns[index].is_null(row) || others[index].is_null(other_row);
    return (has_null ? keys[index].nulls_first : keys[index].ascending) == (order < 0) ? -1 : 1;
  }
  return 0;
}

Rows all_rows(std::int64_t count) {
  Rows rows(count);
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

Rows run_starts(std::span<const Column> columns, std::int64_t rows) {
  std::vector<std::uint8_t> changed(rows + 1);
  changed.front() = changed.back() = 1;
  for (const Column& column : columns) {
    if (fits_word(column.type())) {
      const Column words = to_words(column);
      const auto* values = words.data<std::int64_t>();
      mark_changes(words, changed, [=](std::int64_t row) { return values[row] != values[row - 1]; });
    } else if (column.type().is_bytes()) {
      mark_changes(column, changed,
                   [&](std::int64_t row) { return column.text(row) != column.text(row - 1); });
    } else {
      mark_changes(column, changed,
                   [&](std::int64_t row) { return compare_rows(column, row, column, row - 1) != 0; });
    }
  }
  Rows starts(rows + 1);
  std::size_t count = 0;
  for (RowIndex row = 0; row <= rows; ++row) {
    starts[count] = row;
    count += changed[row];
  }
  starts.resize(count);
  return starts;
}

Buckets bucket_rows(std::span<const RowIndex> ids, RowIndex id_count) {
  // Counted two places on, so that filling the buckets moves each start into its place.
  Buckets buckets{.rows = Rows(ids.size()), .starts = Rows(id_count + 2)};
  for (const RowIndex id : ids) ++buckets.starts[id + 2];
  std::partial_sum(buckets.starts.begin(), buckets.starts.end(), buckets.starts.begin());
  for (RowIndex row = 0; row < std::ssize(ids); ++row) buckets.rows[buckets.starts[ids[row] + 1]++] = row;
  buckets.starts.pop_back();
  return buckets;
}

}  // namespace firedrill
