#include "engine/rows/row_hash.hpp"

#include <bit>

#include <xxhash.h>

#include "engine/base/spark_random.hpp"
#include "engine/base/vectorized.hpp"
#include "engine/rows/unsafe_row.hpp"
#include "engine/rows/words.hpp"

namespace firedrill {
namespace {

constexpr int kSparkHashSeed = 42;

struct Murmur3 {
  using Hash = std::int32_t;
  static Hash of(std::int32_t value, Hash seed) { return murmur3::of_int(value, seed); }
  static Hash of(std::int64_t value, Hash seed) { return murmur3::of_long(value, seed); }
  static Hash of(std::string_view value, Hash seed) { return murmur3::of_bytes(value, seed); }
};

struct XxHash64 {
  using Hash = std::int64_t;
  static Hash of(std::string_view value, Hash seed) {
    return static_cast<Hash>(XXH64(value.data(), value.size(), seed));
  }
  static Hash of(std::integral auto value, Hash seed) {
    return static_cast<Hash>(XXH64(&value, sizeof value, seed));
  }
};

// Floats must be normal.
template <class Hasher, class T>
Hasher::Hash hash_plain(const T& value, bool is_word, typename Hasher::Hash seed) {
  if constexpr (std::is_same_v<T, Int128>) {
    return is_word ? Hasher::of(static_cast<std::int64_t>(value), seed)
                   : Hasher::of(big_integer_bytes(value), seed);
  } else if constexpr (std::is_same_v<T, CalendarInterval>) {
    return Hasher::of(value.months, Hasher::of(value.days, Hasher::of(value.microseconds, seed)));
  } else if constexpr (std::is_floating_point_v<T>) {
    return Hasher::of(std::bit_cast<std::conditional_t<sizeof(T) == 4, std::int32_t, std::int64_t>>(value),
                      seed);
  } else if constexpr (sizeof(T) < 4) {
    return Hasher::of(std::int32_t{value}, seed);
  } else {
    return Hasher::of(value, seed);
  }
}

template <class Hasher>
Hasher::Hash hash_value(const Column& column, std::int64_t row, typename Hasher::Hash seed) {
  if (column.is_null(row)) return seed;
  const DataType& type = column.type();
  if (!type.is_nested()) {
    return with_value_type(
        type, [&]<class T>(T) { return hash_plain<Hasher>(column.at<T>(row), fits_word(type), seed); });
  }
  const std::int64_t end = type.is_list() ? column.end(row) : row + 1;
  for (std::int64_t at = type.is_list() ? column.begin(row) : row; at < end; ++at) {
    for (const Column& child : column.layout().children) seed = hash_value<Hasher>(child, at, seed);
  }
  return seed;
}

FD_VECTORIZED void murmur3_ints(const std::int32_t* values, std::span<std::int32_t> hashes) {
  for (std::size_t row = 0; row < hashes.size(); ++row) hashes[row] = Murmur3::of(values[row], hashes[row]);
}

FD_VECTORIZED void murmur3_longs(const std::int64_t* values, std::span<std::int32_t> hashes) {
  for (std::size_t row = 0; row < hashes.size(); ++row) hashes[row] = Murmur3::of(values[row], hashes[row]);
}

template <class Hasher>
void hash_column(const Column& column, typename Hasher::Hash* __restrict hashes) {
  const DataType& type = column.type();
  const std::int64_t rows = column.size();
  if (type.is_nested() || type.is(TypeKind::Null)) {
    for (std::int64_t row = 0; row < rows; ++row) hashes[row] = hash_value<Hasher>(column, row, hashes[row]);
    return;
  }
  if constexpr (std::is_same_v<Hasher, Murmur3>) {
    const int width = column.may_have_nulls() ? 0 : type.fixed_width();
    if (width == 4) return murmur3_ints(column.data<std::int32_t>(), std::span(hashes, rows));
    if (width == 8) return murmur3_longs(column.data<std::int64_t>(), std::span(hashes, rows));
  }
  with_value_type(type, [&, is_word = fits_word(type)]<class T>(T) {
    for (std::int64_t row = 0; row < rows; ++row) {
      if (column.is_valid(row)) hashes[row] = hash_plain<Hasher>(column.at<T>(row), is_word, hashes[row]);
    }
  });
}

template <class Hasher>
std::vector<typename Hasher::Hash> hash_rows(std::span<const Column> columns, std::int64_t rows) {
  std::vector<typename Hasher::Hash> hashes(rows, kSparkHashSeed);
  for (const Column& column : columns) {
    hash_column<Hasher>(normalize_floats(column.type().is_list() ? column.compacted() : column),
                        hashes.data());
  }
  return hashes;
}

}  // namespace

std::vector<std::int32_t> murmur3_rows(std::span<const Column> columns, std::int64_t rows) {
  return hash_rows<Murmur3>(columns, rows);
}

std::vector<std::int64_t> xxhash64_rows(std::span<const Column> columns, std::int64_t rows) {
  return hash_rows<XxHash64>(columns, rows);
}

}  // namespace firedrill
