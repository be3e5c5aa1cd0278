#include <charconv>

#include <fmt/format.h>

#include "engine/base/text.hpp"
#include "engine/column/builder.hpp"
#include "engine/sql/grammar.hpp"
#include "engine/values/datetime_text.hpp"
#include "engine/values/decimal.hpp"
#include "engine/values/hex.hpp"
#include "engine/values/number_text.hpp"

namespace firedrill::sql {
namespace {

template <class T>
std::optional<Column> scalar_if_any(TypeKind kind, const std::optional<T>& value) {
  return value ? std::optional(scalar(kind, *value)) : std::nullopt;
}

template <class T>
std::optional<Column> whole_value(TypeKind kind, std::string_view text) {
  T value{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc() && end == text.end() ? std::optional(scalar(kind, value)) : std::nullopt;
}

template <class T>
std::optional<Column> finite_value(TypeKind kind, const std::optional<T>& value) {
  return value && std::isfinite(*value) ? std::optional(scalar(kind, *value)) : std::nullopt;
}

std::optional<Column> decimal_value(std::string_view text) {
  const std::optional<BigDecimal> number = BigDecimal::parse(text);
  if (!number) return std::nullopt;
  const std::int64_t scale = std::max<std::int64_t>(number->scale, 0);
  const auto precision = std::max<std::int64_t>({number->whole_digits() + scale, scale, 1});
  if (precision > DataType::kMaxPrecision) {
    fail(ErrorClass::Parse, "DECIMAL_PRECISION_EXCEEDS_MAX_PRECISION",
         fmt::format("Decimal precision {} exceeds max precision 38.", precision));
  }
  const DataType type = DataType::decimal(static_cast<int>(precision), static_cast<int>(scale));
  return scalar(type, number->as(type));
}

std::optional<Column> number_value(std::string_view text) {
  using enum TypeKind;
  const std::string_view suffix = text.substr(text.find_last_of("0123456789.") + 1);
  text.remove_suffix(suffix.size());
  if (suffix == "y") return whole_value<std::int8_t>(Byte, text);
  if (suffix == "s") return whole_value<std::int16_t>(Short, text);
  if (suffix == "l") return whole_value<std::int64_t>(Long, text);
  if (suffix == "f") return finite_value(Float, parse_float(text));
  if (suffix == "bd") return decimal_value(text);
  if (suffix == "d" || text.contains('e')) return finite_value(Double, parse_double(text));
  return whole_value<std::int32_t>(Integer, text)
      .or_else([&] { return whole_value<std::int64_t>(Long, text); })
      .or_else([&] { return decimal_value(text); });
}

Column number_literal(Cursor& cursor) {
  const Cursor::Mark start = cursor.mark();
  std::string text = cursor.accept("-") ? "-" : "";
  text += to_lower(cursor.advance().text);
  if (std::optional<Column> value = number_value(text)) return *value;
  cursor.reject(start, "INVALID_NUMERIC_LITERAL_RANGE",
                fmt::format("Numeric literal {} is outside the valid range for its type.", text));
}

std::optional<Column> binary_value(std::string_view hex) {
  return from_hex(hex).transform([](const std::string& bytes) { return scalar(TypeKind::Binary, bytes); });
}

Column typed_literal(Cursor& cursor) {
  using enum TypeKind;
  const Cursor::Mark start = cursor.mark();
  const std::string type = to_upper(cursor.name());
  const std::string text = cursor.string();
  const std::optional<Column> value =
      type == "X"      ? binary_value(text)
      : type == "DATE" ? scalar_if_any(Date, parse_date(text))
      : type == "TIMESTAMP_NTZ"
          ? scalar_if_any(TimestampNtz, parse_timestamp_ntz(text, false))
          : scalar_if_any(Timestamp, parse_timestamp(text, TimeZone::of_session(cursor.conf())));
  if (value) return *value;
  cursor.reject(start, "INVALID_TYPED_LITERAL",
                fmt::format("The value of the typed literal \"{}\" is invalid: '{}'.", type, text));
}

std::optional<Column> literal_value(Cursor& cursor) {
  if (cursor.is(Token::Kind::String)) return scalar(TypeKind::String, cursor.string());
  if (cursor.is(Token::Kind::Number, cursor.at("-") ? 1 : 0)) return number_literal(cursor);
  if (cursor.accept("NULL")) return Column::nulls(TypeKind::Null, 1);
  if (const auto word = cursor.accept_any({"TRUE", "FALSE"}); !word.empty())
    return scalar(TypeKind::Boolean, word == "TRUE");
  if (cursor.is(Token::Kind::String, 1)) {
    if (cursor.at_any({"DATE", "TIMESTAMP", "TIMESTAMP_LTZ", "TIMESTAMP_NTZ", "X"}))
      return typed_literal(cursor);
    if (cursor.at("TIME")) not_supported("the type TIME");
  }
  return interval_if_any(cursor);
}

}  // namespace

ast::ExpressionPtr literal_if_any(Cursor& cursor) {
  const Cursor::Mark start = cursor.mark();
  std::optional<Column> value = literal_value(cursor);
  return value ? ast::make_expression(ast::Literal{std::move(*value)}, {}, cursor.origin_since(start))
               : nullptr;
}

ast::ExpressionPtr text_literal(std::string_view text) {
  return ast::make_expression(ast::Literal{scalar(TypeKind::String, text)});
}

std::int64_t whole_number(Cursor& cursor) {
  const auto value = cursor.is(Token::Kind::Number) ? parse_integer(cursor.peek().text) : std::nullopt;
  if (!value) cursor.syntax_error();
  cursor.advance();
  return *value;
}

}  // namespace firedrill::sql
