#include "engine/values/interval_text.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/base/text.hpp"
#include "engine/values/calendar.hpp"
#include "engine/values/decimal.hpp"
#include "engine/values/number_text.hpp"

namespace firedrill {
namespace {

struct IntervalUnitName {
  std::string_view name;
  IntervalField field;
  std::int64_t size;  // In months, days or microseconds.
};
constexpr IntervalUnitName kIntervalUnitNames[] = {
    {"year", IntervalField::Year, 12},
    {"month", IntervalField::Month, 1},
    {"week", IntervalField::Day, 7},
    {"day", IntervalField::Day, 1},
    {"hour", IntervalField::Hour, kMicrosPerHour},
    {"minute", IntervalField::Minute, kMicrosPerMinute},
    {"second", IntervalField::Second, kMicrosPerSecond},
    {"millisecond", IntervalField::Second, 1000},
    {"microsecond", IntervalField::Second, 1},
};

std::string_view next_word(std::string_view& text) {
  const std::string_view word = text.substr(0, text.find_first_of(" \t\r\n"));
  text = trim(text.substr(word.size()));
  return word;
}

// Takes a leading sign off, and says whether it is a minus.
bool take_sign(std::string_view& text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text = trim(text.substr(1));
  return negative;
}

// Digits, in units of `size`. Only seconds may have a fraction.
std::optional<Int128> interval_amount(std::string_view text, std::int64_t size) {
  const std::size_t point = size == kMicrosPerSecond ? std::min(text.find('.'), text.size()) : text.size();
  const std::string_view whole = text.substr(0, point);
  const std::string_view fraction = text.substr(std::min(point + 1, text.size()));
  if (whole.size() + fraction.size() == 0 || whole.size() > 19 || fraction.size() > 9 ||
      !std::ranges::all_of(whole, is_ascii_digit) || !std::ranges::all_of(fraction, is_ascii_digit))
    return std::nullopt;
  Int128 amount = 0;
  for (const char digit : whole) amount = amount * 10 + (digit - '0');
  amount *= size;
  for (const char digit : fraction) amount += (digit - '0') * (size /= 10);
  return amount;
}

// What comes before a field that is not the first.
char interval_separator(IntervalField field) {
  return field == IntervalField::Month ? '-' : field == IntervalField::Hour ? ' ' : ':';
}

IntervalField field_after(IntervalField field) {
  return static_cast<IntervalField>(std::to_underlying(field) + 1);
}

std::string interval_fields_name(const DataType& type) {
  return type.sql_name().substr(std::size("INTERVAL"));
}

std::string seconds_text(Int128 micros) {
  std::string text = decimal_text(micros, 6);
  text.resize(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text;
}

}  // namespace

std::int64_t interval_unit(IntervalField field) {
  static constexpr std::array<std::int64_t, 6> kUnits{
      12, 1, kMicrosPerDay, kMicrosPerHour, kMicrosPerMinute, kMicrosPerSecond};
  return kUnits[std::to_underlying(field)];
}

std::optional<UnitsInterval> parse_units_interval(std::string_view text) {
  const std::string lowered = to_lower(trim(text));
  std::string_view rest = lowered;
  if (rest.starts_with("interval") && next_word(rest) != "interval") return std::nullopt;
  if (rest.empty()) return std::nullopt;
  UnitsInterval result;
  Int128 months = 0;
  Int128 days = 0;
  Int128 micros = 0;
  while (!rest.empty()) {
    const bool negative = take_sign(rest);
    const std::string_view number = next_word(rest);
    std::string_view name = next_word(rest);
    if (name.ends_with('s')) name.remove_suffix(1);
    const auto* unit = std::ranges::find(kIntervalUnitNames, name, &IntervalUnitName::name);
    if (unit == std::end(kIntervalUnitNames)) return std::nullopt;
    const std::optional<Int128> amount = interval_amount(number, unit->size);
    if (!amount) return std::nullopt;
    Int128& total = unit->field <= IntervalField::Month ? months
                    : unit->field == IntervalField::Day ? days
                                                        : micros;
    total += negative ? -*amount : *amount;
    result.start = std::min(result.start, unit->field);
    result.end = std::max(result.end, unit->field);
  }
  result.value = {static_cast<std::int32_t>(months), static_cast<std::int32_t>(days),
                  static_cast<std::int64_t>(micros)};
  if (result.value.months != months || result.value.days != days || result.value.microseconds != micros)
    return std::nullopt;
  return result;
}

std::optional<std::int64_t> parse_ansi_interval(std::string_view text, const DataType& type) {
  text = trim(text);
  bool negative = false;
  if (equals_ignoring_case(text.substr(0, 8), "interval")) {
    text = trim(text.substr(8));
    negative = take_sign(text);
    const std::size_t close = text.rfind('\'');
    if (!text.starts_with('\'') || close == 0 ||
        !equals_ignoring_case(trim(text.substr(close + 1)), interval_fields_name(type)))
      return std::nullopt;
    text = text.substr(1, close - 1);
  }
  negative = negative != take_sign(text);
  Int128 total = 0;
  for (IntervalField field = type.start_field(); field <= type.end_field(); field = field_after(field)) {
    const std::size_t end =
        field == type.end_field() ? text.size() : text.find(interval_separator(field_after(field)));
    if (end == std::string_view::npos) return std::nullopt;
    const std::optional<Int128> amount = interval_amount(text.substr(0, end), interval_unit(field));
    if (!amount) return std::nullopt;
    if (field != type.start_field() &&
        *amount >= interval_unit(static_cast<IntervalField>(std::to_underlying(field) - 1)))
      return std::nullopt;
    total += negative ? -*amount : *amount;
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  const std::int64_t value = type.is(TypeKind::YearMonthInterval) ? static_cast<std::int32_t>(total)
                                                                  : static_cast<std::int64_t>(total);
  return value == total ? std::optional(value) : std::nullopt;
}

std::string ansi_interval_text(std::int64_t value, const DataType& type) {
  std::string text = value < 0 ? "INTERVAL '-" : "INTERVAL '";
  Int128 rest = value < 0 ? -Int128{value} : value;
  for (IntervalField field = type.start_field(); field <= type.end_field(); field = field_after(field)) {
    if (field != type.start_field()) text += interval_separator(field);
    const Int128 count = rest / interval_unit(field);
    if (field >= IntervalField::Hour && count < 10) text += '0';
    text += field == IntervalField::Second ? seconds_text(rest) : fmt::to_string(count);
    rest %= interval_unit(field);
  }
  return text + "' " + interval_fields_name(type);
}

std::string calendar_interval_text(const CalendarInterval& value) {
  std::vector<std::string> parts;
  const auto add = [&](std::int64_t count, std::string_view unit) {
    if (count != 0) parts.push_back(fmt::format("{} {}", count, unit));
  };
  add(value.months / 12, "years");
  add(value.months % 12, "months");
  add(value.days, "days");
  add(value.microseconds / kMicrosPerHour, "hours");
  add(value.microseconds % kMicrosPerHour / kMicrosPerMinute, "minutes");
  if (const std::int64_t micros = value.microseconds % kMicrosPerMinute; micros != 0 || parts.empty())
    parts.push_back(seconds_text(micros) + " seconds");
  return fmt::to_string(fmt::join(parts, " "));
}

}  // namespace firedrill
