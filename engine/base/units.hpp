#pragma once

#include <chrono>
#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "engine/base/check.hpp"

namespace firedrill {

using Int128 = __int128_t;
using UInt128 = __uint128_t;
using Duration = std::chrono::duration<std::int64_t, std::nano>;

// value * numerator / denominator without overflow on the way; saturates at the largest int64.
constexpr std::int64_t mul_div(std::int64_t value, std::int64_t numerator, std::int64_t denominator) {
  const Int128 result = Int128{value} * numerator / denominator;
  return result > INT64_MAX ? INT64_MAX : static_cast<std::int64_t>(result);
}

class Bytes {
 public:
  constexpr Bytes() = default;
  constexpr explicit Bytes(std::int64_t count) : count_(count) { FD_CHECK(count >= 0); }

  [[nodiscard]] constexpr std::int64_t count() const { return count_; }
  [[nodiscard]] constexpr Bytes scaled(std::int64_t numerator, std::int64_t denominator) const {
    return Bytes{mul_div(count_, numerator, denominator)};
  }

  constexpr Bytes& operator+=(Bytes other) { return *this = *this + other; }
  constexpr Bytes& operator-=(Bytes other) { return *this = *this - other; }
  friend constexpr Bytes operator+(Bytes a, Bytes b) { return Bytes{a.count_ + b.count_}; }
  friend constexpr Bytes operator-(Bytes a, Bytes b) { return Bytes{a.count_ - b.count_}; }
  friend constexpr Bytes operator*(Bytes a, std::int64_t times) { return a.scaled(times, 1); }
  friend constexpr Bytes operator/(Bytes a, std::int64_t parts) { return Bytes{a.count_ / parts}; }
  friend constexpr auto operator<=>(Bytes, Bytes) = default;

 private:
  std::int64_t count_ = 0;
};

constexpr Bytes kibibytes(std::int64_t count) { return Bytes{count << 10}; }
constexpr Bytes mebibytes(std::int64_t count) { return Bytes{count << 20}; }
constexpr Bytes gibibytes(std::int64_t count) { return Bytes{count << 30}; }

// As in Spark's messages: "1024.0 KiB", "2.0 GiB".
std::string spark_size_text(Bytes size);

}  // namespace firedrill
