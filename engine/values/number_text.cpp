#include "engine/values/number_text.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <limits>

#include "engine/base/text.hpp"
#include "engine/values/digits.hpp"

namespace firedrill {
namespace {

template <class Real>
bool prints_without_exponent(Real value) {
  return value == 0 || (std::abs(value) >= Real(1e-3) && std::abs(value) < Real(1e7));
}

template <class Real>
char* write_real(char* const first, Real value) {
  if (std::isnan(value)) return write_text(first, "NaN");
  if (std::isinf(value)) return write_text(first, value > 0 ? "Infinity" : "-Infinity");
  char* const limit = first + kValueTextRoom / 2;
  if (prints_without_exponent(value)) {
    char* const last = std::to_chars(first, limit, value, std::chars_format::fixed).ptr;
    return static_cast<Real>(static_cast<int>(value)) == value ? write_text(last, ".0") : last;
  }
  char* last = std::to_chars(first, limit, value, std::chars_format::scientific).ptr;
  // Java prints at least two digits, and the nearest two: 4.9E-324, where one digit would give 5.
  if (std::find(first, last, '.') == last)
    last = std::to_chars(first, limit, value, std::chars_format::scientific, 1).ptr;
  char* const mark = std::find(first, last, 'e');
  int exponent = 0;
  std::from_chars(mark + (mark[1] == '+' ? 2 : 1), last, exponent);
  *mark = 'E';
  return write_integer(mark + 1, exponent);
}

template <class Real>
std::optional<Real> parse_unsigned_real(std::string_view text) {
  if (text.empty()) return std::nullopt;
  if (!is_ascii_digit(text[0]) && text[0] != '.') {
    if (equals_ignoring_case(text, "inf") || equals_ignoring_case(text, "infinity"))
      return std::numeric_limits<Real>::infinity();
    return equals_ignoring_case(text, "nan") ? std::optional(std::numeric_limits<Real>::quiet_NaN())
                                             : std::nullopt;
  }
  if (const char last = text.back() | 0x20; !is_ascii_digit(text.back()) && (last == 'd' || last == 'f'))
    text.remove_suffix(1);
  const bool hex = text.size() > 2 && text[0] == '0' && (text[1] | 0x20) == 'x';
  if (hex && (text.find_first_of("pP") == std::string_view::npos || text[2] == '-')) return std::nullopt;
  Real value = 0;
  const char* const last = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data() + (hex ? 2 : 0), last, value,
                                             hex ? std::chars_format::hex : std::chars_format::general);
  if (stop != last || error == std::errc::invalid_argument) return std::nullopt;
  // Too large is infinite and too small is zero.
  if (error == std::errc::result_out_of_range)
    return static_cast<Real>(std::strtod(std::string(text).c_str(), nullptr));
  return value;
}

template <class Real>
std::optional<Real> parse_real(std::string_view text) {
  text = trim(text);
  const bool negative = text.starts_with('-');
  const bool has_sign = negative || text.starts_with('+');
  text.remove_prefix(has_sign ? 1 : 0);
  const std::optional<Real> value = parse_unsigned_real<Real>(text);
  if (!value || !std::isnan(*value)) return value && negative ? -*value : value;
  return has_sign && text != "NaN" ? std::nullopt : value;
}

}  // namespace

char* write_double(char* out, double value) {
  if (!prints_without_exponent(value)) return write_real(out, value);
  // No two numbers of 15 digits share a double, so one that gives the value back is its shortest text.
  constexpr std::int64_t kUnit = 100'000'000;
  const auto units = static_cast<std::int64_t>(std::rint(std::abs(value) * kUnit));
  if (static_cast<double>(units) / kUnit != std::abs(value)) return write_real(out, value);
  *out = '-';
  out = write_digits(out + (std::signbit(value) ? 1 : 0), units / kUnit);
  *out++ = '.';
  write_digits(out, units % kUnit, 8);
  return out + 8 - std::countl_zero((load_bytes<std::uint64_t>(out) ^ kZeroDigits) | 1U) / 8;
}
char* write_float(char* out, float value) { return write_real(out, value); }

std::string double_text(double value) {
  return written_text([&](char* out) { return write_double(out, value); });
}
std::string float_text(float value) {
  return written_text([&](char* out) { return write_float(out, value); });
}

std::optional<std::int64_t> parse_integer(std::string_view text, bool drop_fraction) {
  if (const auto number = ShortNumber::parse(text); number && number->scale == 0) return number->unscaled();
  text = trim(text);
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  if (text.empty()) return std::nullopt;
  std::int64_t value = 0;  // Counts down, since the least value has no opposite.
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (!is_ascii_digit(text[at])) {
      if (drop_fraction && text[at] == '.' && std::ranges::all_of(text.substr(at + 1), is_ascii_digit)) break;
      return std::nullopt;
    }
    if (__builtin_mul_overflow(value, 10, &value) || __builtin_sub_overflow(value, text[at] - '0', &value))
      return std::nullopt;
  }
  if (negative) return value;
  return value == std::numeric_limits<std::int64_t>::min() ? std::nullopt : std::optional(-value);
}

std::optional<double> parse_double(std::string_view text) {
  const std::optional<ShortNumber> number = ShortNumber::parse(text);
  return number ? number->as_double() : parse_real<double>(text);
}
std::optional<float> parse_float(std::string_view text) { return parse_real<float>(text); }

std::optional<bool> parse_boolean(std::string_view text) {
  const std::string word = to_lower(trim(text));
  if (word == "t" || word == "true" || word == "y" || word == "yes" || word == "1") return true;
  if (word == "f" || word == "false" || word == "n" || word == "no" || word == "0") return false;
  return std::nullopt;
}

}  // namespace firedrill
