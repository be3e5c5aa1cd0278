#include "engine/io/text/java_numbers.hpp"

#include "engine/base/text.hpp"
#include "engine/values/decimal.hpp"

namespace firedrill {
namespace {

// At most 15 digits around an optional point: what nearly every number in a file looks like.
struct ShortNumber {
  bool negative = false;
  std::int64_t digits = 0;
  int scale = 0;
};

std::optional<ShortNumber> short_number(std::string_view text) {
  ShortNumber number{.negative = text.starts_with('-')};
  text.remove_prefix(number.negative ? 1 : 0);
  if (text.empty() || text.size() > 15 || text.back() == '.') return std::nullopt;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (is_ascii_digit(text[at])) {
      number.digits = number.digits * 10 + (text[at] - '0');
    } else if (text[at] == '.' && number.scale == 0) {
      number.scale = static_cast<int>(text.size() - at - 1);
    } else {
      return std::nullopt;
    }
  }
  return number;
}

}  // namespace

template <class Real>
std::optional<Real> java_floating(std::string_view text) {
  if constexpr (std::is_same_v<Real, double>) {
    // Both operands are exact, so the quotient is rounded once.
    if (const std::optional<ShortNumber> number = short_number(text)) {
      const auto power = static_cast<std::int64_t>(kPowersOfTen[number->scale]);
      const double size = static_cast<double>(number->digits) / static_cast<double>(power);
      return number->negative ? -size : size;
    }
  }
  const bool is_word = std::ranges::none_of(text, is_ascii_digit);
  if (is_word && !trim(text).ends_with("NaN") && !trim(text).ends_with("Infinity")) return std::nullopt;
  if constexpr (std::is_same_v<Real, double>) {
    return parse_double(text);
  } else {
    return parse_float(text);
  }
}
template std::optional<float> java_floating(std::string_view);
template std::optional<double> java_floating(std::string_view);

std::optional<bool> java_boolean(std::string_view text) {
  if (equals_ignoring_case(text, "true")) return true;
  return equals_ignoring_case(text, "false") ? std::optional(false) : std::nullopt;
}

std::optional<Int128> java_decimal(std::string_view text, const DataType& type) {
  if (const std::optional<ShortNumber> number = short_number(text)) {
    return rescale_decimal(number->negative ? -number->digits : number->digits, number->scale, type);
  }
  std::string plain(text);
  std::erase(plain, ',');
  return trim(plain) == plain ? parse_decimal(plain, type) : std::nullopt;
}

std::optional<DataType> exact_decimal_type(std::string_view text) {
  const std::optional<BigDecimal> number = trim(text) == text ? BigDecimal::parse(text) : std::nullopt;
  if (!number || number->scale < 0) return std::nullopt;
  const std::int64_t precision = std::max<std::int64_t>({1, std::ssize(number->digits), number->scale});
  if (precision > DataType::kMaxPrecision) return std::nullopt;
  return DataType::decimal(static_cast<int>(precision), static_cast<int>(number->scale));
}

std::optional<DataType> whole_decimal_type(std::string_view text) {
  const std::optional<DataType> type = exact_decimal_type(text);
  return type && type->scale() == 0 ? type : std::nullopt;
}

DataType wider_inferred_number(const DataType& a, const DataType& b) {
  if (a.is_floating() || b.is_floating()) return TypeKind::Double;
  if (a.is_integral() && b.is_integral()) return std::max(a.kind(), b.kind());
  const DataType first = decimal_type_for(a);
  const DataType second = decimal_type_for(b);
  const int scale = std::max(first.scale(), second.scale());
  const int precision =
      scale + std::max(first.precision() - first.scale(), second.precision() - second.scale());
  return precision > DataType::kMaxPrecision ? TypeKind::Double : DataType::decimal(precision, scale);
}

}  // namespace firedrill
