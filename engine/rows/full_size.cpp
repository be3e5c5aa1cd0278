#include "engine/rows/full_size.hpp"

#include <cmath>

#include "engine/column/builder.hpp"
#include "engine/rows/key_table.hpp"

namespace firedrill {
namespace {

// No true domain is this large, and concat() keeps the largest.
constexpr std::int64_t kBulkDomain = INT64_MAX;
constexpr std::int64_t kRepeatsOfAKnownValue = 4;

Column long_column(std::span<const std::int64_t> values) {
  return generate_column<std::int64_t>(TypeKind::Long, std::ssize(values),
                                       [&](std::int64_t row) { return values[row]; });
}

// As declared or, where the groups repeat each value many times, as seen. Zero if unknown.
double column_domain(const Column& key) {
  if (key.spread() != nullptr) return bulk_of(key) == nullptr ? static_cast<double>(key.spread()->domain) : 0;
  KeyTable values;
  values.insert({&key, 1}, key.size());
  return values.size() * kRepeatsOfAKnownValue <= key.size() ? values.size() : 0;
}

double key_domain(std::span<const Column> keys) {
  double domain = 1;
  for (const Column& key : keys) domain *= column_domain(key);
  return domain;
}

// Of the groups whose rows are only a sample of their key's rows.
struct RareGroups {
  double once = 0;   // Groups of one row.
  double twice = 0;  // Groups of two.
  double keys = 0;   // That the groups of one row stand for.
  double rows = 0;   // That they stand for.
};

// The keys that more rows would bring: Chao's estimate of those never seen, from the keys seen once and
// twice, and the share of them that the rows of the full size would meet.
// Where the declared domain explains the repeats, it is the better estimate.
double unseen_keys(const RareGroups& rare, double room_in_domain) {
  double hidden = (rare.once - 1) / (2 * (rare.twice + 1)) * rare.keys;
  if (room_in_domain >= 0) {
    const double expected_twice = (rare.once - 1) * rare.keys / (2 * room_in_domain + 1);
    if (rare.twice <= expected_twice + 3 * std::sqrt(expected_twice)) hidden = room_in_domain;
  }
  return hidden <= 0 ? 0 : -hidden * std::expm1(-(rare.rows - rare.keys) / hidden);
}

}  // namespace

Weights weights_from(std::span<const std::int64_t> per_row) {
  if (per_row.empty()) return {};
  if (std::ranges::all_of(per_row, [&](std::int64_t weight) { return weight == per_row[0]; }))
    return {.each = per_row[0]};
  return {.per_row = long_column(per_row)};
}

Weights share_weight(std::int64_t rows, std::int64_t total) {
  if (rows == 0 || total <= rows) return {};
  if (total % rows == 0) return {.each = total / rows};
  return {.per_row = generate_column<std::int64_t>(TypeKind::Long, rows, [&](std::int64_t row) {
            return mul_div(total, row + 1, rows) - mul_div(total, row, rows);
          })};
}

KeySpreads::KeySpreads(std::span<const Column> keys) {
  for (const Column& key : keys) {
    if (key.spread() == nullptr || bulk_of(key) != nullptr) continue;
    columns_.emplace_back(key, key.spread()->per_row.data<std::int64_t>());
  }
}

const std::int64_t* bulk_of(const Column& column) {
  const Spread* spread = column.spread();
  return spread != nullptr && spread->domain == kBulkDomain ? spread->per_row.data<std::int64_t>() : nullptr;
}

Column with_bulk(const Column& column, std::span<const std::int64_t> bulk) {
  if (std::ranges::all_of(bulk, [](std::int64_t times) { return times == 1; })) return column;
  return column.with_spread(std::make_shared<Spread>(long_column(bulk), kBulkDomain));
}

Column with_bulk_of(const Column& lists, const Column& sources) {
  const std::int64_t* source_bulk = bulk_of(sources);
  if (source_bulk == nullptr) return lists;
  std::vector<std::int64_t> bulk(lists.size());
  for (std::int64_t row = 0; row < lists.size(); ++row)
    bulk[row] = lists.length(row) == sources.length(row) ? source_bulk[row] : 1;
  return with_bulk(lists, bulk);
}

std::vector<std::int64_t> group_weights(std::span<const Column> keys, std::span<const GroupSize> sizes,
                                        double domain_share) {
  const KeySpreads spreads(keys);
  std::vector<std::int64_t> weights(sizes.size());
  RareGroups rare;
  double seen = 0;
  for (std::int64_t group = 0; group < std::ssize(sizes); ++group) {
    const auto [rows, weight] = sizes[group];
    weights[group] = std::max<std::int64_t>(1, std::min(spreads.at(group), weight));
    seen += static_cast<double>(weights[group]);
    if (rows > 2 || weight <= rows * weights[group]) continue;
    (rows == 1 ? rare.once : rare.twice) += 1;
    if (rows != 1) continue;
    rare.keys += static_cast<double>(weights[group]);
    rare.rows += static_cast<double>(weight);
  }
  if (rare.once == 0 || keys.empty()) return weights;

  const double domain = key_domain(keys) * domain_share;
  const double unseen = unseen_keys(rare, domain > 0 ? std::max(0.0, domain - seen) : -1);
  const double share = unseen / (rare.rows - rare.keys);
  double owed = 0.5;
  for (std::size_t group = 0; group < sizes.size(); ++group) {
    if (sizes[group].rows != 1) continue;
    owed += share * static_cast<double>(sizes[group].weight - weights[group]);
    const auto whole = static_cast<std::int64_t>(owed);
    weights[group] += whole;
    owed -= static_cast<double>(whole);
  }
  return weights;
}

std::vector<GroupSize> run_sizes(const Batch& batch, const Rows& starts) {
  std::vector<GroupSize> sizes(starts.size() - 1);
  for (std::size_t run = 0; run < sizes.size(); ++run) {
    const RowIndex rows = starts[run + 1] - starts[run];
    Int128 weight = batch.weights.per_row ? 0 : Int128{rows} * batch.weights.each;
    for (RowIndex row = starts[run]; batch.weights.per_row && row < starts[run + 1]; ++row)
      weight += batch.weights.at(row);
    sizes[run] = {rows, capped(weight)};
  }
  return sizes;
}

}  // namespace firedrill
