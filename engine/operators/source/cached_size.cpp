#include "engine/operators/source/cached_size.hpp"

#include "engine/rows/full_size.hpp"
#include "engine/rows/key_table.hpp"
#include "engine/rows/sort_rows.hpp"
#include "engine/rows/unsafe_row.hpp"
#include "engine/rows/words.hpp"

namespace firedrill {
namespace {

constexpr std::int64_t kCachedColumnOverhead = 230;  // Headers, statistics and Java objects, for each batch.
constexpr std::int64_t kLargestDictionary = INT16_MAX;

// Of values without NULLs, one after another.
std::int64_t plain_bytes(const Column& values) {
  const DataType& type = values.type();
  if (type.is_bytes()) return 4 * values.size() + values.begin(values.size()) - values.begin(0);
  if (fits_word(type)) return std::min(type.fixed_width(), 8) * values.size();
  return unsafe_row_bytes({{values}, values.size()}).count() - 12 * values.size();
}

std::int64_t run_length_bytes(const Column& values) {
  Rows starts = run_starts({&values, 1}, values.size());
  starts.pop_back();
  return plain_bytes(take(values, starts)) + 4 * std::ssize(starts);
}

std::int64_t dictionary_bytes(const Column& values) {
  // Scaled keys repeat far less in a batch of the full size than in the rows that exist.
  const KeySpreads spreads({&values, 1});
  if (spreads.at(0) > 1 || spreads.at(values.size() - 1) > 1) return INT64_MAX;
  const Rows distinct = first_rows_of_new_keys(KeyTable().insert({&values, 1}, values.size()), 0);
  return std::ssize(distinct) > kLargestDictionary ? INT64_MAX
                                                   : plain_bytes(take(values, distinct)) + 2 * values.size();
}

std::int64_t delta_bytes(const Column& values) {
  const int width = values.type().fixed_width();
  std::int64_t bytes = values.size() + width;
  for (std::int64_t row = 1; row < values.size(); ++row) {
    const std::int64_t delta = values.integer(row) - values.integer(row - 1);
    if (delta < -INT8_MAX || delta > INT8_MAX) bytes += width;
  }
  return bytes;
}

std::int64_t encoded_bytes(const Column& column) {
  Rows present;
  for (RowIndex row = 0; row < column.size(); ++row) {
    if (column.is_valid(row)) present.push_back(row);
  }
  const std::int64_t null_positions = 4 * (column.size() - std::ssize(present));
  if (present.empty()) return null_positions;

  const Column values = take(column, present);
  const DataType& type = column.type();
  const bool is_integer = fits_word(type) && !type.is_floating() && !type.is(TypeKind::Decimal);
  const bool is_wide_integer = is_integer && type.fixed_width() >= 4;
  std::int64_t best = INT64_MAX;
  if (is_integer || type.is(TypeKind::String)) best = run_length_bytes(values);
  if (is_wide_integer || type.is(TypeKind::String)) best = std::min(best, dictionary_bytes(values));
  if (is_wide_integer) best = std::min(best, delta_bytes(values));
  if (type.is(TypeKind::Boolean)) best = std::min(best, 4 + (values.size() + 63) / 64 * 8);
  const std::int64_t plain = plain_bytes(values);
  return null_positions + (best < plain * 4 / 5 ? best : plain);
}

}  // namespace

Bytes cached_size(std::span<const Batch> rows, std::int64_t batch_rows) {
  if (rows.empty()) return {};
  std::vector<Batch> head;
  std::int64_t sampled = 0;
  std::int64_t total = 0;
  for (const Batch& batch : rows) {
    total = capped(Int128{total} + batch.full_size_rows());
    if (sampled == batch_rows) continue;
    head.push_back(batch.slice(0, std::min(batch.rows, batch_rows - sampled)));
    sampled += head.back().rows;
  }
  Int128 bytes = 0;
  for (const Column& column : concat(head).columns) {
    bytes += Int128{encoded_bytes(column)} * total / sampled;
    bytes += kCachedColumnOverhead * ((total + batch_rows - 1) / batch_rows);
  }
  return Bytes{capped(bytes)};
}

}  // namespace firedrill
