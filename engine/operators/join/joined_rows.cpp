#include "engine/operators/join/joined_rows.hpp"

#include <algorithm>

#include "engine/column/builder.hpp"

namespace firedrill {
namespace {

bool is_every_row(const Rows& rows, std::int64_t count) {
  if (std::ssize(rows) != count) return false;
  RowIndex differences = 0;
  for (RowIndex row = 0; row < count; ++row) differences |= rows[row] ^ row;
  return differences == 0;
}

// The strings of a small side are their own dictionary, which spares later operators from hashing them.
std::vector<Column> take_with_codes(const Batch& side, const Rows& rows, const Unread& unread) {
  constexpr std::int64_t kMostEntries = 1 << 16;
  std::vector<Column> columns = take_columns(side.columns, rows, unread);
  if (side.rows > kMostEntries || std::ranges::contains(rows, kNoId)) return columns;
  for (std::size_t index = 0; index < columns.size(); ++index) {
    if (!columns[index].type().is_bytes() || columns[index].coding() != nullptr) continue;
    Column codes = generate_column<RowIndex>(TypeKind::Integer, std::ssize(rows),
                                             [&](std::int64_t at) { return rows[at]; });
    columns[index] =
        columns[index].with_coding(std::make_shared<Coding>(side.columns[index], std::move(codes)));
  }
  return columns;
}

// A hot key meets one of the many rows that its partner stands for, so that row's columns lose their spread.
void narrow_spreads(std::vector<Column>& columns, std::span<const std::int64_t> own,
                    std::span<const std::int64_t> other) {
  if (std::ranges::equal(own, other, std::less_equal{})) return;
  for (Column& column : columns) {
    const Spread* spread = column.spread();
    if (spread == nullptr || bulk_of(column) != nullptr) continue;
    Column narrowed = generate_column<std::int64_t>(TypeKind::Long, column.size(), [&](std::int64_t row) {
      const auto values = spread->per_row.at<std::int64_t>(row);
      return own[row] <= other[row] || values == 1
                 ? values
                 : std::max<std::int64_t>(1, mul_div(values, other[row], own[row]));
    });
    column = column.with_spread(std::make_shared<Spread>(std::move(narrowed), spread->domain));
  }
}

Weights weigh_pairs(const EvaluatedInput::Item& streamed, const JoinIndex& held, const RowPairs& pairs,
                    std::vector<Column>& streamed_columns, std::vector<Column>& held_columns) {
  const KeySpreads key_spreads(streamed.values);
  std::vector<std::int64_t> weights(pairs.size());
  std::vector<std::int64_t> streamed_spreads(pairs.size(), 1);
  std::vector<std::int64_t> held_spreads(pairs.size(), 1);
  for (std::int64_t pair = 0; pair < pairs.size(); ++pair) {
    const RowIndex streamed_row = pairs.streamed[pair];
    const RowIndex held_row = pairs.held[pair];
    const std::int64_t streamed_weight = streamed_row < 0 ? 1 : streamed.rows.weights.at(streamed_row);
    const std::int64_t held_weight = held_row < 0 ? 1 : held.rows().weights.at(held_row);
    if (streamed_row >= 0 && held_row >= 0) {
      // A row cannot stand for more keys than rows.
      streamed_spreads[pair] = std::min(key_spreads.at(streamed_row), streamed_weight);
      held_spreads[pair] = std::min(held.spread(held_row), held_weight);
    }
    const std::int64_t spread = std::max(streamed_spreads[pair], held_spreads[pair]);
    weights[pair] =
        spread == held_weight ? streamed_weight : capped(mul_div(streamed_weight, held_weight, spread));
  }
  narrow_spreads(streamed_columns, streamed_spreads, held_spreads);
  narrow_spreads(held_columns, held_spreads, streamed_spreads);
  return weights_from(weights);
}

}  // namespace

Batch join_rows(const EvaluatedInput::Item& streamed, const JoinIndex& held, const RowPairs& pairs,
                bool held_is_left, const Unread& unread) {
  const auto right =
      unread.begin() + std::min(unread.size(), (held_is_left ? held.rows() : streamed.rows).columns.size());
  Unread unread_streamed(unread.begin(), right);
  Unread unread_held(right, unread.end());
  if (held_is_left) unread_streamed.swap(unread_held);
  std::vector<Column> first = is_every_row(pairs.streamed, streamed.rows.rows)
                                  ? streamed.rows.columns
                                  : take_columns(streamed.rows.columns, pairs.streamed, unread_streamed);
  std::vector<Column> second = take_with_codes(held.rows(), pairs.held, unread_held);
  Weights weights;
  if (is_scaled(streamed.rows) || is_scaled(held.rows()))
    weights = weigh_pairs(streamed, held, pairs, first, second);
  if (held_is_left) first.swap(second);
  first.append_range(second);
  return {std::move(first), pairs.size(), std::move(weights)};
}

RowPairs in_merge_order(const RowPairs& pairs, const EvaluatedInput::Item& streamed, const JoinIndex& held) {
  Rows key_rows(pairs.size());
  for (std::int64_t pair = 0; pair < pairs.size(); ++pair) {
    key_rows[pair] = pairs.streamed[pair] >= 0 ? pairs.streamed[pair] : streamed.rows.rows + pairs.held[pair];
  }
  std::vector<Column> keys;
  for (std::size_t index = 0; index < held.keys().size(); ++index) {
    keys.push_back(take(concat(std::array{streamed.values[index], held.keys()[index]}), key_rows));
  }
  RowPairs merged;
  for (const RowIndex pair : sort_rows(RowOrder::ascending(std::move(keys)), all_rows(pairs.size()))) {
    merged.add(pairs.streamed[pair], pairs.held[pair]);
  }
  return merged;
}

}  // namespace firedrill
