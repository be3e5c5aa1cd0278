#pragma once

#include <algorithm>
#include <cstdint>

#include "engine/column/buffer.hpp"

namespace firedrill {

// A column's validity bitmap from `is_valid(row)`. Absent if every row is valid.
template <class IsValid>
Buffer make_validity(std::int64_t size, IsValid&& is_valid) {
  BufferBuilder bitmap((size + 7) / 8);
  std::int64_t valid = 0;
  for (std::int64_t first = 0; first < size; first += 8) {
    unsigned bits = 0;
    const std::int64_t count = std::min<std::int64_t>(8, size - first);
    for (std::int64_t bit = 0; bit < count; ++bit) {
      const bool set = is_valid(first + bit);
      bits |= static_cast<unsigned>(set) << bit;
      valid += static_cast<int>(set);
    }
    bitmap.as<std::uint8_t>()[first / 8] = bits;
  }
  return valid == size ? nullptr : bitmap.finish();
}

}  // namespace firedrill
