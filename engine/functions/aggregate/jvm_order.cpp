#include "engine/functions/aggregate/jvm_order.hpp"

#include <bit>
#include <cmath>

#include "engine/base/spark_random.hpp"
#include "engine/column/builder.hpp"
#include "engine/rows/unsafe_row.hpp"
#include "engine/values/decimal.hpp"

namespace firedrill::aggregates {
namespace {

constexpr std::int32_t kUnsafeHashSeed = 42;

std::int32_t fold_halves(std::int64_t bits) { return static_cast<std::int32_t>(bits ^ (bits >> 32)); }

// Scala's `##`, under which equal numbers of any types hash alike.
std::int32_t scala_hash(std::int64_t value) {
  return std::in_range<std::int32_t>(value) ? static_cast<std::int32_t>(value) : fold_halves(value);
}

std::int32_t scala_hash(double value) {
  if (std::abs(value) < 0x1p63 && value == std::trunc(value))
    return scala_hash(static_cast<std::int64_t>(value));
  const auto narrow = static_cast<float>(value);
  return narrow == value ? std::bit_cast<std::int32_t>(narrow)
                         : fold_halves(std::bit_cast<std::int64_t>(value));
}

// The hashCode of the object that holds the value or, if `cooperative`, its `##`.
std::int32_t jvm_hash(const Column& values, std::int64_t row, bool cooperative) {
  const DataType& type = values.type();
  if (type.is_bytes()) return murmur3::of_bytes(values.text(row), kUnsafeHashSeed);
  switch (type.kind()) {
    case Boolean:
      return values.at<bool>(row) ? 1231 : 1237;
    case Float:
      return cooperative ? scala_hash(double{values.at<float>(row)}) : values.at<std::int32_t>(row);
    case Double:
      return cooperative ? scala_hash(values.at<double>(row)) : fold_halves(values.at<std::int64_t>(row));
    case Decimal:
      return scala_hash(decimal_to_double(values.at<Int128>(row), type.scale()));
    case CalendarInterval:
    case Array:
    case Map:
    case Struct: {
      std::string bytes;
      append_unsafe_row(bytes, {&values, 1}, row);
      return murmur3::of_bytes(std::string_view(bytes).substr(16), kUnsafeHashSeed);
    }
    default:
      return cooperative || type.fixed_width() < 8 ? scala_hash(values.integer(row))
                                                   : fold_halves(values.integer(row));
  }
}

// `place_of(row, entries)` is the place of an entry in the table of a group with that many.
template <class PlaceOf>
GroupLists by_place(const GroupLists& lists, PlaceOf place_of) {
  const Column owners = lists.owners();
  const Column places = generate_column<std::int64_t>(Long, lists.entries.rows, [&](std::int64_t row) {
    const auto group = owners.at<RowIndex>(row);
    return place_of(row, static_cast<std::uint64_t>(lists.starts[group + 1] - lists.starts[group]));
  });
  return lists.sorted_by({places}, {SortKey{}});
}

}  // namespace

GroupLists in_hash_set_order(const GroupLists& lists) {
  return by_place(lists, [&](std::int64_t row, std::uint64_t entries) {
    const std::uint64_t buckets = std::max<std::uint64_t>(16, std::bit_ceil(entries * 4 / 3 + 1));
    const auto hash = static_cast<std::uint32_t>(jvm_hash(lists.entries.columns[0], row, true));
    const std::uint32_t improved = hash ^ (hash >> 16U);
    // A bucket's chain ascends by signed hash.
    return static_cast<std::int64_t>((improved & (buckets - 1)) << 32U | (improved ^ 0x80000000U));
  });
}

GroupLists in_open_hash_map_order(const GroupLists& lists) {
  return by_place(lists, [&](std::int64_t row, std::uint64_t entries) {
    const std::uint64_t slots = std::max<std::uint64_t>(64, std::bit_ceil((entries * 10 + 6) / 7));
    return static_cast<std::int64_t>(murmur3::of_int(jvm_hash(lists.entries.columns[0], row, false), 0) &
                                     (slots - 1));
  });
}

}  // namespace firedrill::aggregates
