#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "engine/types/data_type.hpp"

namespace firedrill {

// "1 day 2 hours", "interval -1.5 seconds".
struct UnitsInterval {
  CalendarInterval value;
  // The largest and smallest fields named. Weeks count as days; milliseconds and microseconds as seconds.
  IntervalField start = IntervalField::Second;
  IntervalField end = IntervalField::Year;
};
std::optional<UnitsInterval> parse_units_interval(std::string_view text);

// A value of an ANSI interval type, in months or microseconds. The text is the bare value ("1-2" for YEAR TO
// MONTH, "1 02:03:04.5" for DAY TO SECOND, "7" for one field), or a whole literal of that type.
std::optional<std::int64_t> parse_ansi_interval(std::string_view text, const DataType& type);

// "INTERVAL '1 02:03:04' DAY TO SECOND", for months or microseconds.
std::string ansi_interval_text(std::int64_t value, const DataType& type);
std::string calendar_interval_text(const CalendarInterval& value);  // "1 years 2 months 3 days"

// Months or microseconds in one of a field.
std::int64_t interval_unit(IntervalField field);

}  // namespace firedrill
