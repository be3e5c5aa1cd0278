#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "engine/base/text.hpp"
#include "engine/expr/build.hpp"
#include "engine/functions/scalar/datetime/clock_math.hpp"
#include "engine/functions/scalar/families.hpp"
#include "engine/functions/scalar/prepared.hpp"
#include "engine/values/datetime_pattern.hpp"

// Moving along the calendar, measuring it, and cutting back to the start of a unit.
namespace firedrill::scalars {
namespace {

// Either months or microseconds.
struct CalendarUnit {
  Text names;  // Each between spaces.
  std::int64_t months = 0;
  std::int64_t micros = 0;
};
constexpr CalendarUnit kCalendarUnits[] = {
    {" year yyyy yy ", 12},
    {" quarter ", 3},
    {" month mon mm ", 1},
    {" week ", 0, 7 * kMicrosPerDay},
    {" day dd ", 0, kMicrosPerDay},
    {" hour ", 0, kMicrosPerHour},
    {" minute ", 0, kMicrosPerMinute},
    {" second ", 0, kMicrosPerSecond},
    {" millisecond ", 0, 1000},
    {" microsecond ", 0, 1},
};

const CalendarUnit* find_calendar_unit(Text name) {
  const std::string word = " " + to_lower(name) + " ";
  const auto* unit = std::ranges::find_if(
      kCalendarUnits, [&](const CalendarUnit& each) { return each.names.contains(word); });
  return unit == std::end(kCalendarUnits) || name.contains(' ') ? nullptr : unit;
}

std::int32_t start_of_unit(std::int32_t days, const CalendarUnit& unit) {
  if (unit.months == 0) return unit.micros == kMicrosPerDay ? days : days - weekday_of(days);
  const CivilDate date = CivilDate::of(days);
  return static_cast<std::int32_t>(
      CivilDate{date.year, date.month - (date.month - 1) % static_cast<int>(unit.months)}.days());
}

ExprPtr bind_trunc(CallSite& site) {
  site.expect({Date, String});
  const auto kernel =
      [units = Prepared<const CalendarUnit*>(site, 1, find_calendar_unit)](const Arguments& args) {
        return build_rows(args, [&](ColumnBuilder& out, std::int64_t row) {
          const CalendarUnit* unit = units.at(args, row);
          if (unit == nullptr || (unit->months == 0 && unit->micros <= kMicrosPerDay))
            return out.append_null();
          out.append(start_of_unit(args[0].at<std::int32_t>(row), *unit));
        });
      };
  return site.scalar(Date, {.kernel = kernel, .nulls = Nulls::PropagateOrProduce});
}

ExprPtr bind_date_trunc(CallSite& site) {
  site.expect({String, Timestamp});
  const TimeZone zone = TimeZone::of_session(site.conf);
  const auto kernel =
      [zone, units = Prepared<const CalendarUnit*>(site, 0, find_calendar_unit)](const Arguments& args) {
        return build_rows(args, [&](ColumnBuilder& out, std::int64_t row) {
          const CalendarUnit* unit = units.at(args, row);
          if (unit == nullptr) return out.append_null();
          const auto micros = args[1].at<std::int64_t>(row);
          const std::int64_t local = zone.to_local(micros);
          if (unit->months > 0 || unit->micros >= kMicrosPerDay)
            return out.append(zone.start_of_day(start_of_unit(day_of_micros(local), *unit)));
          out.append(zone.to_utc(local - floor_mod(local, unit->micros), zone.offset_at(micros)));
        });
      };
  return site.scalar(Timestamp, {.kernel = kernel, .nulls = Nulls::PropagateOrProduce, .variant = zone.id()});
}

// Takes the unit, which is the first argument.
const CalendarUnit& take_step_unit(CallSite& site, const char* name) {
  site.expect_count(3);
  site.name = name;
  const std::string written = constant_text(site, 0).value_or("NULL");
  const CalendarUnit* unit = find_calendar_unit(equals_ignoring_case(written, "dayofyear") ? "day" : written);
  if (unit != nullptr) return *unit;
  fail_parameter(
      ErrorClass::IllegalArgument, "DATETIME_UNIT", "unit", site.name,
      fmt::format(
          "expects one of the units without quotes YEAR, QUARTER, MONTH, WEEK, DAY, DAYOFYEAR, HOUR, MINUTE, "
          "SECOND, MILLISECOND, MICROSECOND, but got the string literal '{}'.",
          written));
}

ExprPtr bind_timestampadd(CallSite& site) {
  const CalendarUnit& unit = take_step_unit(site, "timestampadd");
  site.coerce(1, Long);
  site.coerce(2, {Timestamp, TimestampNtz});
  const TimeZone zone = zone_of(site.type(2), site.conf);
  const auto add = [unit, zone](Text name, std::int64_t count, std::int64_t micros) {
    try {
      const auto elapsed = exactly<std::int64_t>(Int128{count} * unit.micros);
      const std::int64_t days = unit.micros >= kMicrosPerDay ? elapsed / kMicrosPerDay : 0;
      return shift_timestamp(micros, exactly<std::int32_t>(Int128{count} * unit.months), days,
                             elapsed - days * kMicrosPerDay, zone);
    } catch (const SparkError&) {
      fail(ErrorClass::Arithmetic, "DATETIME_OVERFLOW",
           fmt::format("Datetime operation overflow: add {} {} to a timestamp.", count, name));
    }
  };
  return site.scalar(
      site.type(2),
      {.kernel = row_kernel<Text, std::int64_t, std::int64_t>(add), .can_fail = true, .variant = zone.id()});
}

// Whole months between two readings of one clock.
std::int64_t whole_months(std::int64_t from, std::int64_t to) {
  std::int64_t last_day = day_of_micros(to);
  const std::int64_t time_gap = floor_mod(to, kMicrosPerDay) - floor_mod(from, kMicrosPerDay);
  if (last_day > day_of_micros(from) && time_gap < 0) --last_day;
  if (last_day < day_of_micros(from) && time_gap > 0) ++last_day;
  const auto packed = [](const CivilDate& date) {
    return (std::int64_t{date.year} * 12 + date.month) * 32 + date.day;
  };
  return (packed(CivilDate::of(last_day)) - packed(CivilDate::of(day_of_micros(from)))) / 32;
}

ExprPtr bind_timestampdiff(CallSite& site) {
  const CalendarUnit& unit = take_step_unit(site, "timestampdiff");
  site.expect({String, Timestamp, Timestamp});
  const TimeZone zone = TimeZone::of_session(site.conf);
  const auto measure = [unit, zone](Text, std::int64_t from, std::int64_t to) {
    from = zone.to_local(from);
    to = zone.to_local(to);
    return unit.months > 0 ? whole_months(from, to) / unit.months : (to - from) / unit.micros;
  };
  return site.scalar(Long,
                     {.kernel = row_kernel<Text, std::int64_t, std::int64_t>(measure), .variant = zone.id()});
}

double months_between(std::int64_t later, std::int64_t earlier, bool round_off) {
  const CivilDate a = CivilDate::of(day_of_micros(later));
  const CivilDate b = CivilDate::of(day_of_micros(earlier));
  const double months = (a.year - b.year) * 12.0 + (a.month - b.month);
  if (a.day == b.day || (a.day == days_in_month(a.year, a.month) && b.day == days_in_month(b.year, b.month)))
    return months;
  const std::int64_t seconds = std::int64_t{a.day - b.day} * 86'400 +
                               floor_mod(later, kMicrosPerDay) / kMicrosPerSecond -
                               floor_mod(earlier, kMicrosPerDay) / kMicrosPerSecond;
  const double result = months + static_cast<double>(seconds) / (31 * 86'400);
  return round_off ? std::floor(result * 1e8 + 0.5) / 1e8 : result;
}

ExprPtr bind_months_between(CallSite& site) {
  add_defaults(site, 2, {boolean_literal(true)});
  site.expect({Timestamp, Timestamp, Boolean});
  const TimeZone zone = TimeZone::of_session(site.conf);
  const auto between = [zone](std::int64_t a, std::int64_t b, bool round_off) {
    return months_between(zone.to_local(a), zone.to_local(b), round_off);
  };
  return site.scalar(Double,
                     {.kernel = row_kernel<std::int64_t, std::int64_t, bool>(between), .variant = zone.id()});
}

ExprPtr bind_day_step(CallSite& site) {
  site.expect_count(2);
  const int sign = site.name == "date_sub" ? -1 : 1;
  if (site.name == "dateadd") site.name = "date_add";
  site.coerce(0, Date);
  const DataType& days = site.type(1);
  if (!days.is(String) && !days.is(Null) && (!days.is_integral() || days.is(Long)))
    site.wrong_type(1, R"(("INT" or "SMALLINT" or "TINYINT"))");
  site.coerce(1, Integer);
  return site.scalar(Date,
                     total_kernel<std::int32_t, std::int32_t>(
                         [sign](std::int32_t date, std::int32_t count) { return date + sign * count; }));
}

std::int32_t last_day_of_month(std::int32_t days) {
  const CivilDate date = CivilDate::of(days);
  return days - date.day + days_in_month(date.year, date.month);
}

std::int32_t next_weekday(std::int32_t days, Text name) {
  for (int weekday = 0; weekday < 7; ++weekday) {
    const Text full = weekday_name(weekday);
    if (equals_ignoring_case(name, name.size() == 2 || name.size() == 3 ? full.substr(0, name.size()) : full))
      return days + 1 + static_cast<std::int32_t>(floor_mod(weekday - weekday_of(days) - 1, 7));
  }
  fail(ErrorClass::IllegalArgument, "ILLEGAL_DAY_OF_WEEK",
       fmt::format("Illegal input for day of week: {}.", name));
}

ExprPtr bind_next_day(CallSite& site) {
  const Kernel kernel = kernel_of(next_weekday);
  return bind_signature(site, {.inputs = {Date, String}, .result = Date, .nullable = true, .can_fail = true},
                        site.conf.ansi() ? kernel : tolerant(kernel));
}

}  // namespace

void add_calendar_steps(FunctionRegistry& registry) {
  registry.add({"date_add", "start, days", "The date some days later.", bind_day_step, {"dateadd"}});
  registry.add({"date_sub", "start, days", "The date some days earlier.", bind_day_step});
  registry.add(
      {"datediff",
       "end, start",
       "The days from the second date to the first.",
       with_kernel({{Date, Date}, Integer}, total_kernel<std::int32_t, std::int32_t>(std::minus<>())),
       {"date_diff"}});
  registry.add({"add_months", "start, months", "The date some months later, at most the month's last day.",
                plain(
                    {.inputs = {Date, Integer}, .result = Date, .can_fail = true},
                    +[](std::int32_t days, std::int32_t months) {
                      return exactly<std::int32_t>(add_months(days, months));
                    })});
  registry.add({"months_between", "date1, date2, roundOff:lit=True",
                "The months between two times, with 31 days to a month.", bind_months_between});
  registry.add({"last_day", "date", "The last day of the month.", plain({{Date}, Date}, last_day_of_month)});
  registry.add({"next_day", "date, dayOfWeek:lit", "The first later date on a weekday.", bind_next_day});
  registry.add(
      {"trunc", "date, format:lit", "The first day of the year, quarter, month or week.", bind_trunc});
  registry.add({"date_trunc", "format:lit, timestamp", "The start of the unit that a timestamp is in.",
                bind_date_trunc});
  registry.add({"timestamp_add",
                "unit:lit, quantity, ts",
                "A timestamp some units later.",
                bind_timestampadd,
                {"timestampadd"}});
  registry.add({"timestamp_diff",
                "unit:lit, start, end",
                "The whole units between two timestamps.",
                bind_timestampdiff,
                {"timestampdiff"}});
}

}  // namespace firedrill::scalars
