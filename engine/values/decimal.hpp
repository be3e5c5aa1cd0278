#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "engine/types/data_type.hpp"

// Decimal values: an unscaled Int128, whose scale is in its type. None stands for "does not fit".
namespace firedrill {

inline constexpr auto kPowersOfTen = [] {
  std::array<Int128, DataType::kMaxPrecision + 1> powers{1};
  for (std::size_t at = 1; at < powers.size(); ++at) powers[at] = powers[at - 1] * 10;
  return powers;
}();

constexpr bool fits_precision(Int128 value, int precision) {
  return value < kPowersOfTen[precision] && value > -kPowersOfTen[precision];
}

enum class Rounding { HalfUp, HalfEven, Floor, Ceiling, Down };

// `divisor` is positive.
template <class Integer>
// NOLINTNEXTLINE(performance-unnecessary-value-param): all but one caller pass plain integers.
constexpr Integer divide_rounding(Integer value, Integer divisor, Rounding rounding) {
  const Integer quotient = value / divisor;
  const Integer rest = value < 0 ? quotient * divisor - value : value - quotient * divisor;
  const Integer away = quotient + (value < 0 ? -1 : 1);
  switch (rounding) {
    case Rounding::HalfUp:
      return rest >= divisor - rest ? away : quotient;
    case Rounding::HalfEven:
      return rest > divisor - rest || (rest == divisor - rest && (quotient & 1) != 0) ? away : quotient;
    case Rounding::Floor:
      return rest != 0 && value < 0 ? away : quotient;
    case Rounding::Ceiling:
      return rest != 0 && value > 0 ? away : quotient;
    default:
      return quotient;
  }
}

// `value` at `scale`, as a value of the decimal type `to`.
std::optional<Int128> rescale_decimal(Int128 value, int scale, const DataType& to,
                                      Rounding rounding = Rounding::HalfUp);

// Exact, then rounded half up to the type `to`. A divisor is not zero.
std::optional<Int128> add_decimals(Int128 a, int a_scale, Int128 b, int b_scale, const DataType& to);
std::optional<Int128> multiply_decimals(Int128 a, int a_scale, Int128 b, int b_scale, const DataType& to);
std::optional<Int128> divide_decimals(Int128 a, int a_scale, Int128 b, int b_scale, const DataType& to,
                                      Rounding rounding = Rounding::HalfUp);
std::optional<Int128> remainder_of_decimals(Int128 a, int a_scale, Int128 b, int b_scale, const DataType& to);

std::string decimal_text(Int128 value, int scale);       // Never with an exponent.
std::string java_decimal_text(Int128 value, int scale);  // BigDecimal.toString: "1E-7".
char* write_decimal(char* out, Int128 value,
                    int scale);  // As decimal_text, in the room that digits.hpp names.
double decimal_to_double(Int128 value, int scale);

// A decimal number of any size: digits * 10^-scale.
struct BigDecimal {
  bool negative = false;
  std::string digits;  // Without leading zeros, so empty for zero.
  std::int64_t scale = 0;

  static std::optional<BigDecimal> parse(std::string_view text);  // "-1.50", "1e3"; trims the ends.
  static BigDecimal of(Int128 value, int scale);
  static BigDecimal shortest(double value);  // The digits that Java prints for a finite value.
  static BigDecimal exact(double value);

  // With exactly `new_scale` digits after the point, or with zeros before it if that is negative.
  [[nodiscard]] BigDecimal rounded(std::int64_t new_scale, Rounding rounding) const;
  [[nodiscard]] std::int64_t whole_digits() const { return std::ssize(digits) - scale; }
  [[nodiscard]] std::optional<Int128> as(const DataType& type) const;  // Rounds half up.
  [[nodiscard]] std::string text() const;                              // Never with an exponent.
  [[nodiscard]] double to_double() const;
};

// None if the text is not a number, too.
std::optional<Int128> parse_decimal(std::string_view text, const DataType& type);
std::optional<Int128> decimal_from_double(double value, const DataType& type);

// The decimal type that holds any value of a numeric type.
DataType decimal_type_for(const DataType& numeric);
// Past 38 digits, Spark keeps the whole digits and gives up the fraction, down to six places.
DataType adjusted_decimal(int precision, int scale);
DataType bounded_decimal(int precision, int scale);  // Each cut to 38.

}  // namespace firedrill
