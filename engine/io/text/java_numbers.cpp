#include "engine/io/text/java_numbers.hpp"

#include "engine/base/text.hpp"
#include "engine/values/decimal.hpp"

namespace firedrill {

template <class Real>
std::optional<Real> java_floating(std::string_view text) {
  if constexpr (std::is_same_v<Real, double>) {
    if (const std::optional<ShortNumber> number = ShortNumber::parse(text)) return number->as_double();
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
  if (const std::optional<ShortNumber> number = ShortNumber::parse(text))
    return rescale_decimal(number->unscaled(), number->scale, type);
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
