#include <array>

#include <fmt/format.h>

#include "engine/base/text.hpp"
#include "engine/column/builder.hpp"
#include "engine/sql/grammar.hpp"
#include "engine/values/interval_text.hpp"

namespace firedrill::sql {
namespace {

std::optional<IntervalField> interval_field_if_any(Cursor& cursor) {
  constexpr std::array kNames{"YEAR", "MONTH", "DAY", "HOUR", "MINUTE", "SECOND"};
  for (std::size_t field = 0; field < kNames.size(); ++field) {
    if (cursor.accept(kNames[field])) return static_cast<IntervalField>(field);
  }
  return std::nullopt;
}

bool is_year_month(IntervalField field) { return field <= IntervalField::Month; }

// The tokens of a signed number or string, or 0.
std::size_t amount_length(const Cursor& cursor, std::size_t ahead) {
  const std::size_t sign = cursor.at_any({"+", "-"}, ahead) ? 1 : 0;
  return cursor.is(Token::Kind::Number, ahead + sign) || cursor.is(Token::Kind::String, ahead + sign)
             ? sign + 1
             : 0;
}

bool at_amount_and_unit(const Cursor& cursor, std::size_t ahead) {
  const std::size_t length = amount_length(cursor, ahead);
  if (length == 0 || !cursor.is(Token::Kind::Word, ahead + length)) return false;
  return parse_units_interval("1 " + cursor.peek(ahead + length).text).has_value();
}

std::string read_amount(Cursor& cursor) {
  const bool negated = cursor.accept_any({"+", "-"}) == "-";
  const std::string text(trim(cursor.advance().text));
  return !negated ? text : text.starts_with('-') ? text.substr(1) : "-" + text;
}

Column ansi_interval(const DataType& type, std::int64_t value) {
  return type.is(TypeKind::YearMonthInterval) ? scalar(type, static_cast<std::int32_t>(value))
                                              : scalar(type, value);
}

Column interval_range(Cursor& cursor) {
  const std::string text = read_amount(cursor);
  const std::optional<DataType> type = interval_fields_if_any(cursor);
  if (!type) cursor.syntax_error();
  if (const auto value = parse_ansi_interval(text, *type)) return ansi_interval(*type, *value);
  fail(ErrorClass::IllegalArgument, "INVALID_INTERVAL_FORMAT.UNMATCHED_FORMAT_STRING",
       fmt::format("Error parsing '{}' to interval. It does not match the format of {}.", text,
                   type->sql_name()));
}

}  // namespace

std::optional<DataType> interval_fields_if_any(Cursor& cursor) {
  const Cursor::Mark mark = cursor.mark();
  const std::optional<IntervalField> start = interval_field_if_any(cursor);
  if (!start) return std::nullopt;
  if (!cursor.accept("TO")) return DataType::interval(*start, *start);
  const std::optional<IntervalField> end = interval_field_if_any(cursor);
  if (!end) cursor.syntax_error();
  if (*end <= *start || is_year_month(*start) != is_year_month(*end)) {
    cursor.reject(mark, "",
                  fmt::format("Intervals {} are not supported.", to_upper(cursor.text_since(mark))));
  }
  return DataType::interval(*start, *end);
}

std::optional<Column> interval_if_any(Cursor& cursor) {
  if (!cursor.at("INTERVAL") || (!at_amount_and_unit(cursor, 1) && !cursor.is(Token::Kind::String, 1)))
    return std::nullopt;
  const Cursor::Mark start = cursor.mark();
  cursor.advance();
  if (cursor.at("TO", amount_length(cursor, 0) + 1)) return interval_range(cursor);

  const bool quoted_whole = !at_amount_and_unit(cursor, 0);
  std::string text = quoted_whole ? cursor.string() : "";
  while (!quoted_whole && at_amount_and_unit(cursor, 0)) {
    text += read_amount(cursor) + " ";
    text += cursor.advance().text + " ";
  }
  const std::optional<UnitsInterval> interval = parse_units_interval(text);
  if (!interval) {
    cursor.reject(start, quoted_whole ? "INVALID_TYPED_LITERAL" : "INVALID_INTERVAL_FORMAT.INVALID_VALUE",
                  fmt::format("The value of the typed literal \"INTERVAL\" is invalid: '{}'.", trim(text)));
  }
  if (is_year_month(interval->start) != is_year_month(interval->end)) {
    cursor.reject(start, "",
                  fmt::format("Cannot mix year-month and day-time fields: {}.", cursor.text_since(start)));
  }
  const auto& [months, days, microseconds] = interval->value;
  return ansi_interval(
      DataType::interval(interval->start, interval->end),
      is_year_month(interval->start) ? months : days * interval_unit(IntervalField::Day) + microseconds);
}

}  // namespace firedrill::sql
