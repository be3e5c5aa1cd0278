#pragma once

#include <cstdint>
#include <string_view>
#include <type_traits>

#include "engine/column/column.hpp"

namespace firedrill {

// Spark's order of plain values: NaN equals NaN and is greatest, -0.0 equals 0.0, strings go by bytes.
template <class T>
constexpr int compare_values(const T& a, const T& b) {
  if constexpr (std::is_same_v<T, std::string_view>) {
    return a.compare(b);
  } else if constexpr (std::is_floating_point_v<T>) {
    if (a < b) return -1;
    return a > b ? 1 : static_cast<int>(a != a) - static_cast<int>(b != b);
  } else {
    return static_cast<int>(a > b) - static_cast<int>(a < b);
  }
}

// Negative, zero or positive, for two columns of one type. NULL equals NULL and is least, at every depth.
int compare_rows(const Column& a, std::int64_t a_row, const Column& b, std::int64_t b_row);

}  // namespace firedrill
