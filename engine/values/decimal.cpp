#include "engine/values/decimal.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdlib>

#include <boost/multiprecision/cpp_int.hpp>
#include <fmt/format.h>

#include "engine/base/text.hpp"
#include "engine/values/digits.hpp"
#include "engine/values/number_text.hpp"

namespace firedrill {
namespace {

// For the rare intermediate result that needs more than 128 bits: at most 114 digits.
using WideDecimal = boost::multiprecision::int512_t;

constexpr int kMaxDigits = DataType::kMaxPrecision;

WideDecimal wide_power_of_ten(int exponent) {
  return exponent <= kMaxDigits ? WideDecimal(kPowersOfTen[exponent])
                                : kPowersOfTen[kMaxDigits] * wide_power_of_ten(exponent - kMaxDigits);
}

WideDecimal widened(Int128 value, int places) { return value * wide_power_of_ten(places); }

std::optional<Int128> narrowed(const WideDecimal& value, const DataType& to) {
  if (abs(value) >= kPowersOfTen[to.precision()]) return std::nullopt;
  return static_cast<Int128>(value);
}

std::optional<Int128> rescale_wide(const WideDecimal& value, int scale, const DataType& to) {
  if (scale <= to.scale()) return narrowed(value * wide_power_of_ten(to.scale() - scale), to);
  return narrowed(divide_rounding(value, wide_power_of_ten(scale - to.scale()), Rounding::HalfUp), to);
}

constexpr bool fits_long(Int128 value) { return value == static_cast<std::int64_t>(value); }

// value * 10^places, if that fits 128 bits.
bool shift_left(Int128& value, int places) {
  if (places == 0) return true;
  if (places > kMaxDigits || !fits_precision(value, kMaxDigits - places)) return false;
  value *= kPowersOfTen[places];
  return true;
}

Int128 rounded_quotient(Int128 value, Int128 divisor, Rounding rounding) {
  if (!fits_long(value) || !fits_long(divisor)) return divide_rounding(value, divisor, rounding);
  return divide_rounding(static_cast<std::int64_t>(value), static_cast<std::int64_t>(divisor), rounding);
}

std::optional<Int128> if_it_fits(Int128 value, const DataType& to) {
  return fits_precision(value, to.precision()) ? std::optional(value) : std::nullopt;
}

}  // namespace

std::optional<Int128> rescale_decimal(Int128 value, int scale, const DataType& to, Rounding rounding) {
  if (scale <= to.scale())
    return shift_left(value, to.scale() - scale) ? if_it_fits(value, to) : std::nullopt;
  if (scale - to.scale() > kMaxDigits) return rescale_wide(value, scale, to);
  return if_it_fits(rounded_quotient(value, kPowersOfTen[scale - to.scale()], rounding), to);
}

std::optional<Int128> add_decimals(Int128 a, int a_scale, Int128 b, int b_scale, const DataType& to) {
  const int scale = std::max(a_scale, b_scale);
  Int128 left = a;
  Int128 right = b;
  if (shift_left(left, scale - a_scale) && shift_left(right, scale - b_scale) &&
      !__builtin_add_overflow(left, right, &left))
    return rescale_decimal(left, scale, to);
  return rescale_wide(widened(a, scale - a_scale) + widened(b, scale - b_scale), scale, to);
}

std::optional<Int128> multiply_decimals(Int128 a, int a_scale, Int128 b, int b_scale, const DataType& to) {
  const auto bits = [](Int128 value) {
    const auto size = static_cast<unsigned __int128>(value < 0 ? -value : value);
    const auto high = static_cast<std::uint64_t>(size >> 64U);
    return high != 0 ? 64 + std::bit_width(high) : std::bit_width(static_cast<std::uint64_t>(size));
  };
  if ((fits_long(a) && fits_long(b)) || bits(a) + bits(b) < 127)
    return rescale_decimal(a * b, a_scale + b_scale, to);
  return rescale_wide(WideDecimal(a) * b, a_scale + b_scale, to);
}

std::optional<Int128> divide_decimals(Int128 a, int a_scale, Int128 b, int b_scale, const DataType& to,
                                      Rounding rounding) {
  if (b < 0) return divide_decimals(-a, a_scale, -b, b_scale, to, rounding);
  const int places = to.scale() - a_scale + b_scale;
  if (places >= 0 ? shift_left(a, places) : shift_left(b, -places))
    return if_it_fits(rounded_quotient(a, b, rounding), to);
  return narrowed(
      divide_rounding(widened(a, std::max(places, 0)), widened(b, std::max(-places, 0)), rounding), to);
}

std::optional<Int128> remainder_of_decimals(Int128 a, int a_scale, Int128 b, int b_scale,
                                            const DataType& to) {
  const int scale = std::max(a_scale, b_scale);
  if (a_scale < b_scale ? shift_left(a, scale - a_scale) : shift_left(b, scale - b_scale))
    return rescale_decimal(a % b, scale, to);
  return rescale_wide(widened(a, scale - a_scale) % widened(b, scale - b_scale), scale, to);
}

char* write_decimal(char* out, Int128 value, int scale) {
  constexpr int kLongDigits = 18;
  if (!fits_precision(value, kLongDigits) || scale > kLongDigits)
    return write_text(out, BigDecimal::of(value, scale).text());
  const auto size = static_cast<std::uint64_t>(value < 0 ? -value : value);
  const auto unit = static_cast<std::uint64_t>(kPowersOfTen[scale]);
  *out = '-';
  out = write_digits(out + (value < 0 ? 1 : 0), size / unit);
  *out = '.';
  return scale == 0 ? out : write_digits(out + 1, size % unit, scale);
}

std::string decimal_text(Int128 value, int scale) {
  return written_text([&](char* out) { return write_decimal(out, value, scale); });
}

std::string java_decimal_text(Int128 value, int scale) {
  const std::string digits = fmt::to_string(value < 0 ? -value : value);
  const std::int64_t exponent = std::ssize(digits) - 1 - scale;
  if (exponent >= -6) return decimal_text(value, scale);
  return fmt::format("{}{}{}{}E{}", value < 0 ? "-" : "", digits[0], digits.size() > 1 ? "." : "",
                     digits.substr(1), exponent);
}

double decimal_to_double(Int128 value, int scale) {
  // One division of two exact doubles rounds correctly.
  if (fits_precision(value, 15) && scale <= 18) {
    return static_cast<double>(static_cast<std::int64_t>(value)) /
           static_cast<double>(static_cast<std::int64_t>(kPowersOfTen[scale]));
  }
  return BigDecimal::of(value, scale).to_double();
}

std::optional<BigDecimal> BigDecimal::parse(std::string_view text) {
  text = trim(text);
  BigDecimal number{.negative = text.starts_with('-')};
  if (number.negative || text.starts_with('+')) text.remove_prefix(1);
  bool has_point = false;
  bool has_digit = false;
  std::size_t at = 0;
  for (; at < text.size() && (is_ascii_digit(text[at]) || (text[at] == '.' && !has_point)); ++at) {
    if (text[at] == '.') {
      has_point = true;
      continue;
    }
    has_digit = true;
    number.scale += has_point ? 1 : 0;
    if (text[at] != '0' || !number.digits.empty()) number.digits += text[at];
  }
  if (!has_digit) return std::nullopt;
  if (at == text.size()) return number;
  const std::string_view tail = text.substr(at + 1);
  const std::optional<std::int64_t> exponent = parse_integer(tail);
  if ((text[at] != 'e' && text[at] != 'E') || !exponent || tail[0] <= ' ' ||
      *exponent != static_cast<std::int32_t>(*exponent))
    return std::nullopt;
  number.scale -= *exponent;
  return number;
}

BigDecimal BigDecimal::of(Int128 value, int scale) {
  return {.negative = value < 0,
          .digits = value == 0 ? "" : fmt::to_string(value < 0 ? -value : value),
          .scale = scale};
}

BigDecimal BigDecimal::shortest(double value) { return *parse(double_text(value)); }

BigDecimal BigDecimal::exact(double value) {
  // A double has 53 bits, and each bit after the point takes one decimal place.
  const int places = value == 0 ? 0 : std::clamp(52 - std::ilogb(value), 0, 1074);
  return *parse(fmt::format("{:.{}f}", value, places));
}

BigDecimal BigDecimal::rounded(std::int64_t new_scale, Rounding rounding) const {
  BigDecimal result{.negative = negative, .digits = digits, .scale = new_scale};
  if (digits.empty()) return result;
  if (new_scale >= scale) {
    result.digits.append(new_scale - scale, '0');
    return result;
  }
  const std::int64_t kept = whole_digits() + new_scale;
  result.digits.resize(std::max<std::int64_t>(kept, 0));
  // Three digits decide: the last one kept, the first one dropped, and whether any other is not zero.
  const int last = kept > 0 ? digits[kept - 1] - '0' : 0;
  const int dropped = kept >= 0 ? digits[kept] - '0' : 0;
  const bool sticky = kept < 0 || digits.find_first_not_of('0', kept + 1) != std::string::npos;
  const int summary = last * 100 + dropped * 10 + (sticky ? 1 : 0);
  if (std::abs(divide_rounding(negative ? -summary : summary, 100, rounding)) == last) return result;
  auto digit = result.digits.rbegin();
  for (; digit != result.digits.rend() && *digit == '9'; ++digit) *digit = '0';
  if (digit == result.digits.rend()) {
    result.digits.insert(0, "1");
  } else {
    ++*digit;
  }
  return result;
}

std::optional<Int128> BigDecimal::as(const DataType& type) const {
  if (!digits.empty() && whole_digits() > type.precision() - type.scale()) return std::nullopt;
  const BigDecimal exact = rounded(type.scale(), Rounding::HalfUp);
  if (std::ssize(exact.digits) > type.precision()) return std::nullopt;
  Int128 value = 0;
  for (const char digit : exact.digits) value = value * 10 + (digit - '0');
  return negative ? -value : value;
}

std::string BigDecimal::text() const {
  std::string result = digits;
  if (scale < 0 && !digits.empty()) result.append(-scale, '0');
  const auto places = static_cast<std::size_t>(std::max<std::int64_t>(scale, 0));
  if (result.size() <= places) result.insert(0, places + 1 - result.size(), '0');
  if (places > 0) result.insert(result.size() - places, ".");
  if (negative && !digits.empty()) result.insert(0, "-");
  return result;
}

double BigDecimal::to_double() const {
  return digits.empty() ? 0.0 : *parse_double(fmt::format("{}{}e{}", negative ? "-" : "", digits, -scale));
}

std::optional<Int128> parse_decimal(std::string_view text, const DataType& type) {
  if (const std::optional<ShortNumber> number = ShortNumber::parse(text))
    return rescale_decimal(number->unscaled(), number->scale, type);
  const std::optional<BigDecimal> number = BigDecimal::parse(text);
  return number ? number->as(type) : std::nullopt;
}

std::optional<Int128> decimal_from_double(double value, const DataType& type) {
  if (!std::isfinite(value)) return std::nullopt;
  // Away from a tie, the error of one product cannot change the rounding.
  if (type.scale() <= 18) {
    const double scaled = value * static_cast<double>(static_cast<std::int64_t>(kPowersOfTen[type.scale()]));
    const double nearest = std::rint(scaled);
    if (std::abs(scaled) < 1e12 && std::abs(scaled - nearest) < 0.499)
      return if_it_fits(static_cast<std::int64_t>(nearest), type);
  }
  return BigDecimal::shortest(value).as(type);
}

DataType decimal_type_for(const DataType& numeric) {
  switch (numeric.kind()) {
    case TypeKind::Byte:
      return DataType::decimal(3, 0);
    case TypeKind::Short:
      return DataType::decimal(5, 0);
    case TypeKind::Integer:
      return DataType::decimal(10, 0);
    case TypeKind::Long:
      return DataType::decimal(20, 0);
    case TypeKind::Float:
      return DataType::decimal(14, 7);
    case TypeKind::Double:
      return DataType::decimal(30, 15);
    case TypeKind::Decimal:
      return numeric;
    default:
      return DataType::decimal(kMaxDigits, 18);
  }
}

DataType adjusted_decimal(int precision, int scale) {
  if (precision <= kMaxDigits) return DataType::decimal(precision, scale);
  return DataType::decimal(kMaxDigits, std::max(kMaxDigits - (precision - scale), std::min(scale, 6)));
}

DataType bounded_decimal(int precision, int scale) {
  return DataType::decimal(std::min(precision, kMaxDigits), std::min(scale, kMaxDigits));
}

}  // namespace firedrill
