#include <algorithm>
#include <map>
#include <numeric>

#include <catch2/catch_test_macros.hpp>
#include <xxhash.h>

#include "engine/base/random.hpp"
#include "engine/column/builder.hpp"
#include "engine/column/compare.hpp"
#include "engine/operators/shuffle/map_rows.hpp"
#include "engine/rows/compression.hpp"
#include "engine/rows/full_size.hpp"
#include "engine/rows/key_table.hpp"
#include "engine/rows/leading_words.hpp"
#include "engine/rows/sort_rows.hpp"
#include "engine/rows/unsafe_row.hpp"

namespace firedrill {
namespace {

void append_drawn(ColumnBuilder& column, std::uint64_t draw, bool scattered) {
  constexpr std::array kOddDoubles{0.0, -0.0, std::numeric_limits<double>::quiet_NaN(), -1e300};
  const auto number = static_cast<std::int64_t>(scattered ? mix_bits(draw) : draw - 5);
  switch (column.type().kind()) {
    case TypeKind::Long:
      return column.append(number);
    case TypeKind::Short:
      return column.append(static_cast<std::int16_t>(number));
    case TypeKind::Double:
      return column.append(draw < kOddDoubles.size() ? kOddDoubles[draw] : static_cast<double>(number) / 3);
    case TypeKind::Decimal:
      return column.append(Int128{number} * 1000);
    case TypeKind::String:
      return column.append(std::string(draw % 17, draw % 2 == 0 ? '\0' : '\xe9') +
                           (draw % 3 == 0 ? "" : std::to_string(number)));
    default:
      for (std::uint64_t at = 0; at < draw % 3; ++at) append_drawn(column.child(), draw / 3 + at, scattered);
      column.end_nested();
  }
}

Batch drawn_batch(std::uint64_t seed) {
  const std::array<DataType, 6> types{TypeKind::Long,   TypeKind::Short,
                                      TypeKind::Double, DataType::decimal(30, 2),
                                      TypeKind::String, DataType::array(TypeKind::Double)};
  RandomStream random(seed);
  Batch batch{.rows = 1 + static_cast<std::int64_t>(random.below(600))};
  for (std::uint64_t count = 1 + random.below(3); count > 0; --count) {
    ColumnBuilder column(types[random.below(types.size())]);
    const std::uint64_t distinct = std::uint64_t{2} << random.below(14);
    const bool scattered = random.below(2) == 0;
    const bool has_nulls = random.below(2) == 0;
    while (column.size() < batch.rows) {
      has_nulls&& random.below(8) == 0 ? column.append_null()
                                       : append_drawn(column, random.below(distinct), scattered);
    }
    batch.columns.push_back(column.finish());
  }
  return batch;
}

bool same_rows(const Batch& a, const Batch& b) {
  const RowOrder order = RowOrder::ascending(a.columns);
  return a.rows == b.rows && std::ranges::all_of(all_rows(a.rows), [&](RowIndex row) {
           return order.compare(row, b.columns, row) == 0;
         });
}

Column longs_from_zero(std::int64_t count) {
  return generate_column<std::int64_t>(TypeKind::Long, count, [](std::int64_t row) { return row; });
}

constexpr std::uint64_t kRowSeeds = 150;

TEST_CASE("sort_rows agrees with a stable sort by comparison") {
  for (std::uint64_t seed = 0; seed < kRowSeeds; ++seed) {
    CAPTURE(seed);
    const Batch batch = drawn_batch(seed);
    RowOrder order = RowOrder::ascending(batch.columns);
    RandomStream random(~seed);
    for (SortKey& key : order.keys) key = {random.below(2) == 0, random.below(2) == 0};
    Rows expected = all_rows(batch.rows);
    std::ranges::stable_sort(expected,
                             [&](RowIndex a, RowIndex b) { return order.compare(a, batch.columns, b) < 0; });
    REQUIRE(sort_rows(order, all_rows(batch.rows)) == expected);
  }
}

TEST_CASE("KeyTable numbers keys as they are first seen, over many batches") {
  for (std::uint64_t seed = 0; seed < kRowSeeds; ++seed) {
    CAPTURE(seed);
    const Batch batch = drawn_batch(seed);
    const RowOrder order = RowOrder::ascending(batch.columns);
    const auto less = [&](RowIndex a, RowIndex b) { return order.compare(a, batch.columns, b) < 0; };
    std::map<RowIndex, RowIndex, decltype(less)> known(less);
    KeyTable table;
    for (std::int64_t first = 0, count = 0; first < batch.rows; first += count) {
      count = std::min(first + 3, batch.rows - first);
      const Batch part = batch.slice(first, count);
      Rows before;
      Rows after;
      for (RowIndex row = first; row < first + count; ++row) {
        after.push_back(known.emplace(row, known.size()).first->second);
        before.push_back(after.back() < table.size() ? after.back() : kNoId);
      }
      REQUIRE(table.find(part.columns, count) == before);
      REQUIRE(table.insert(part.columns, count) == after);
    }
  }
}

TEST_CASE("KeyTable gives the same ids by codes, and for the fields of a struct") {
  for (std::uint64_t seed = 0; seed < kRowSeeds; ++seed) {
    CAPTURE(seed);
    const Batch batch = drawn_batch(seed);
    RandomStream random(~seed);
    const Column codes = generate_column<RowIndex>(TypeKind::Integer, 3 * batch.rows, [&](std::int64_t) {
      return static_cast<RowIndex>(random.below(batch.rows));
    });
    std::vector<Column> plain;
    std::vector<Column> coded;
    Schema fields;
    for (const Column& entries : batch.columns) {
      const auto coding = std::make_shared<Coding>(entries, codes);
      plain.push_back(take(entries, coding->rows()));
      coded.push_back(plain.back().with_coding(coding));
      fields.push_back({"field", entries.type()});
    }
    const Rows expected = KeyTable().insert(plain, codes.size());
    KeyTable table;
    REQUIRE(table.insert(coded, codes.size()) == expected);
    REQUIRE(table.find(coded, codes.size()) == expected);
    const Column whole = Column::of_fields(DataType::struct_of(fields), plain, codes.size());
    REQUIRE(KeyTable().insert({&whole, 1}, codes.size()) == expected);
  }
}

TEST_CASE("KeyTable tells apart two texts with one digest") {
  // XXH3 multiplies by the first word, less its secret. Where that is zero, the second word's share can be
  // undone.
  const auto text_of = [](std::uint64_t low, std::uint64_t high) {
    const std::array<std::uint64_t, 2> words{low ^ 0x6782737bea4239b9U, high ^ 0xaf56bc3b0996523aU};
    return std::string(reinterpret_cast<const char*>(words.data()), sizeof words);
  };
  const std::string first = text_of(0, 1);
  const std::string twin = text_of(std::uint64_t{1} << 56U, 0);
  REQUIRE(XXH3_64bits(first.data(), first.size()) == XXH3_64bits(twin.data(), twin.size()));

  const auto texts = [](std::initializer_list<std::optional<std::string>> values) {
    ColumnBuilder column(TypeKind::Binary);
    for (const auto& value : values) column.append(value);
    return std::array{column.finish()};
  };
  KeyTable table;
  CHECK(table.insert(texts({"short", std::nullopt, first}), 3) == Rows{0, 1, 2});
  CHECK(table.find(texts({twin, first}), 2) == Rows{kNoId, 2});
  CHECK(table.insert(texts({"another long text", twin, first, std::nullopt}), 4) == Rows{3, 4, 2, 1});
  CHECK(table.find(texts({twin, "short", first}), 3) == Rows{4, 0, 2});
}

TEST_CASE("A value with a smaller leading word comes earlier") {
  for (std::uint64_t seed = 0; seed < kRowSeeds; ++seed) {
    CAPTURE(seed);
    const Column values = drawn_batch(seed).columns[0];
    const SortKey key{seed % 2 == 0, seed % 4 < 2};
    const std::vector<std::int64_t> words =
        leading_words(values, key, common_prefix(values.slice(0, 1)).substr(0, 2));
    const Rows sorted = sort_rows({{values}, {key}}, all_rows(values.size()));
    REQUIRE(std::ranges::is_sorted(sorted, {}, [&](RowIndex row) { return words[row]; }));
  }
}

TEST_CASE("Rows are as long as their computed sizes, and survive packing and temp files") {
  for (std::uint64_t seed = 0; seed < kRowSeeds; ++seed) {
    CAPTURE(seed);
    const Batch batch = drawn_batch(seed);
    const Column bytes = to_unsafe_rows(batch);
    REQUIRE(std::ranges::equal(unsafe_row_sizes(batch), all_rows(batch.rows), {}, {},
                               [&](RowIndex row) { return bytes.length(row); }));
    const auto end = static_cast<RowIndex>(batch.rows);
    Rows backwards = all_rows(end);
    std::ranges::reverse(backwards);
    const PackedRows packed(std::array{batch.slice(0, end / 2), batch.slice(end / 2, end - end / 2)},
                            backwards);
    PackedRows moved = packed;
    moved.move_image_to(copy_to_temp_file(packed.image()));
    const std::array<PackedRows::Range, 2> parts{{{&packed, 0, end / 3}, {&moved, end / 3, end}}};
    REQUIRE(same_rows(PackedRows::unpack(parts), take(batch, backwards)));
  }
}

TEST_CASE("A compressed stream is as long as Spark's") {
  const Batch batch{{longs_from_zero(1000)}, 1000};
  CHECK(compressed_stream_bytes(batch, 0, 1) == Bytes{56});
  CHECK(compressed_stream_bytes(batch, 1, 2) == Bytes{59});
  CHECK(compressed_stream_bytes(batch, 0, 1000) == Bytes{6251});
}

TEST_CASE("Groups stand for the keys that only the full size would show") {
  const auto groups_at_full_size = [](const Column& key, GroupSize each) {
    const std::vector<std::int64_t> weights = group_weights({&key, 1}, std::vector(key.size(), each), 1);
    return std::reduce(weights.begin(), weights.end());
  };
  const Column key = longs_from_zero(1000);
  const auto with_spread = [&](std::int64_t spread, std::int64_t domain) {
    return key.with_spread(
        std::make_shared<Spread>(repeat(scalar(TypeKind::Long, spread), 0, key.size()), domain));
  };
  CHECK(groups_at_full_size(key, {50, 5000}) == 1000);
  CHECK(groups_at_full_size(with_spread(100, 0), {50, 5000}) == 100'000);
  CHECK(groups_at_full_size(key, {1, 100}) > 90'000);
  CHECK(groups_at_full_size(with_spread(1, 5000), {1, 100}) == 5000);
}

}  // namespace
}  // namespace firedrill
