#pragma once

#include <algorithm>
#include <cstring>
#include <span>
#include <vector>

#include "engine/column/column.hpp"

// Values as 64-bit words, so that one loop sorts or groups most types.
namespace firedrill {

bool fits_word(const DataType& type);

// Longs that order and equal each other as the values do. Integers and unscaled decimals keep their value.
Column to_words(const Column& column);
// The reverse, for all but floating-point types.
Column from_words(const Column& words, const DataType& type);

// As Spark groups them: with one NaN and no -0.0, at every depth.
Column normalize_floats(const Column& column);

// The column itself or, for a struct, a column that only says where it is NULL, and then its fields likewise.
std::vector<Column> without_structs(const Column& column);

// Up to 8 bytes of a text, the first lowest. Memory may be read up to `end`.
inline std::uint64_t first_bytes(std::string_view text, const char* end) {
  std::uint64_t bytes = 0;
  if (end - text.data() < 8) [[unlikely]] {
    std::ranges::copy(text, reinterpret_cast<char*>(&bytes));
    return bytes;
  }
  std::memcpy(&bytes, text.data(), 8);
  const std::size_t half_of_the_rest = 32 - 4 * std::min<std::size_t>(text.size(), 8);  // No shift may be 64.
  return bytes & ~std::uint64_t{0} >> half_of_the_rest >> half_of_the_rest;
}

struct WordRange {
  std::int64_t least = INT64_MAX;
  std::int64_t greatest = INT64_MIN;

  [[nodiscard]] bool is_empty() const { return least > greatest; }
  [[nodiscard]] std::uint64_t span() const {
    return is_empty() ? 0 : static_cast<std::uint64_t>(greatest) - least;
  }
  void include(WordRange other) {
    *this = {std::min(least, other.least), std::max(greatest, other.greatest)};
  }
  void include(std::int64_t word) { include({word, word}); }
};
WordRange range_of(std::span<const std::int64_t> words);
WordRange range_of(const Column& words);  // Of those that are not NULL.

}  // namespace firedrill
