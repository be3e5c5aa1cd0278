#include <fmt/format.h>

#include "engine/base/text.hpp"
#include "engine/functions/cast/convert_rows.hpp"
#include "engine/functions/cast/converter.hpp"
#include "engine/functions/cast/errors.hpp"
#include "engine/values/datetime_text.hpp"
#include "engine/values/decimal.hpp"
#include "engine/values/interval_text.hpp"
#include "engine/values/number_text.hpp"

namespace firedrill {
namespace {

[[noreturn]] void reject_text(const Column& texts, std::int64_t row, const DataType& to) {
  const std::string_view text = texts.text(row);
  if (to.is_ansi_interval()) {
    fail(ErrorClass::IllegalArgument, "INVALID_INTERVAL_FORMAT.UNMATCHED_FORMAT_STRING",
         fmt::format("Error parsing '{}' to interval. It does not match the format of {}.", text,
                     to.simple_name()));
  }
  const std::optional<BigDecimal> number = to.is(TypeKind::Decimal) ? BigDecimal::parse(text) : std::nullopt;
  if (!number) fail_cast_input(texts, row, to);
  if (number->whole_digits() <= DataType::kMaxPrecision) fail_decimal_range(number->text(), to);
  fail(
      ErrorClass::Arithmetic, "NUMERIC_OUT_OF_SUPPORTED_RANGE",
      fmt::format("The value {} cannot be interpreted as a numeric since it has more than 38 digits.", text));
}

std::optional<std::int64_t> timestamp_or_time_of_day(std::string_view text, const Converter& converter) {
  if (const std::optional<std::int64_t> micros = parse_timestamp(text, converter.zone)) return micros;
  text = trim(text);
  if (!text.starts_with('T') && !text.substr(0, 3).contains(':')) return std::nullopt;
  return parse_timestamp(fmt::format("{}T{}", date_text(converter.zone.day_of(converter.now_micros)),
                                     text.substr(text.starts_with('T') ? 1 : 0)),
                         converter.zone);
}

}  // namespace

Column from_text(const Column& texts, const DataType& to, const Converter& converter) {
  using enum TypeKind;
  using Text = std::string_view;
  const bool legacy = converter.mode == CastMode::Legacy;
  const auto parse_as = [&](const DataType& type, const auto& parse) {
    return convert_rows<Text>(texts, type, parse, [&](std::int64_t row) {
      if (to.is(CalendarInterval) || converter.mode == CastMode::Try) return;
      if (!legacy || to.is_ansi_interval()) reject_text(texts, row, to);
    });
  };
  switch (to.kind()) {
    case Boolean:
      return parse_as(to, parse_boolean);
    case Float:
      return parse_as(to, parse_float);
    case Double:
      return parse_as(to, parse_double);
    case Decimal:
      return parse_as(to, [&](Text text) { return parse_decimal(text, to); });
    case Date:
      return parse_as(to, parse_date);
    case Timestamp:
      return parse_as(to, [&](Text text) { return timestamp_or_time_of_day(text, converter); });
    case TimestampNtz:
      return parse_as(to, [](Text text) { return parse_timestamp_ntz(text); });
    case YearMonthInterval:
    case DayTimeInterval:
      return narrow_longs(parse_as(Long, [&](Text text) { return parse_ansi_interval(text, to); }), to);
    case CalendarInterval:
      return parse_as(to, [](Text text) {
        return parse_units_interval(text).transform([](const UnitsInterval& parsed) { return parsed.value; });
      });
    default:
      return narrow_longs(parse_as(Long,
                                   [legacy, width = to.fixed_width()](Text text) {
                                     const std::optional<std::int64_t> value = parse_integer(text, legacy);
                                     return value && fits_width(*value, width) ? value : std::nullopt;
                                   }),
                          to);
  }
}

}  // namespace firedrill
