#include "engine/column/batch.hpp"

#include <algorithm>

#include "engine/column/builder.hpp"

namespace firedrill {

Batch Batch::empty(const Schema& schema) {
  Batch batch;
  for (const Field& field : schema) batch.columns.push_back(Column::nulls(field.type, 0));
  return batch;
}

std::int64_t Batch::full_size_rows() const {
  if (!weights.per_row) return mul_div(rows, weights.each, 1);
  Int128 total = 0;
  for (std::int64_t row = 0; row < rows; ++row) total += weights.per_row->at<std::int64_t>(row);
  return static_cast<std::int64_t>(std::min<Int128>(total, INT64_MAX));
}

Batch Batch::slice(std::int64_t first, std::int64_t count) const {
  Batch part{.rows = count, .weights = weights};
  part.columns.reserve(columns.size());
  for (const Column& column : columns) part.columns.push_back(column.slice(first, count));
  if (weights.per_row) part.weights.per_row = weights.per_row->slice(first, count);
  return part;
}

std::int64_t Batch::host_bytes() const {
  std::int64_t bytes = 0;
  for (const Column& column : columns) bytes += column.host_bytes();
  return bytes;
}

Batch take(const Batch& batch, std::span<const RowIndex> rows) {
  Batch taken{.rows = std::ssize(rows), .weights = batch.weights};
  taken.columns.reserve(batch.columns.size());
  for (const Column& column : batch.columns) taken.columns.push_back(take(column, rows));
  const auto is_missing = [](RowIndex row) { return row < 0; };
  if (batch.weights.per_row || (batch.weights.each != 1 && std::ranges::any_of(rows, is_missing))) {
    taken.weights.per_row = generate_column<std::int64_t>(TypeKind::Long, taken.rows, [&](std::int64_t i) {
      return is_missing(rows[i]) ? 1 : batch.weights.at(rows[i]);
    });
  }
  return taken;
}

Batch concat(std::span<const Batch> batches) {
  FD_CHECK(!batches.empty());
  if (batches.size() == 1) return batches[0];
  Batch whole;
  bool weights_differ = false;
  for (const Batch& batch : batches) {
    if (batch.rows == 0) continue;
    weights_differ |= batch.weights.per_row || (whole.rows > 0 && batch.weights.each != whole.weights.each);
    whole.weights.each = batch.weights.each;
    whole.rows += batch.rows;
  }
  std::vector<Column> parts(batches.size());
  for (std::size_t index = 0; index < batches[0].columns.size(); ++index) {
    std::ranges::transform(batches, parts.begin(), [&](const Batch& batch) { return batch.columns[index]; });
    whole.columns.push_back(concat(parts));
  }
  if (weights_differ) {
    std::ranges::transform(batches, parts.begin(), [](const Batch& batch) {
      return generate_column<std::int64_t>(TypeKind::Long, batch.rows,
                                           [&](std::int64_t row) { return batch.weights.at(row); });
    });
    whole.weights.per_row = concat(parts);
  }
  return whole;
}

}  // namespace firedrill
