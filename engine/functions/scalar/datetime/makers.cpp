#include <fmt/format.h>

#include "engine/base/text.hpp"
#include "engine/expr/build.hpp"
#include "engine/functions/cast/convert_rows.hpp"
#include "engine/functions/cast/errors.hpp"
#include "engine/functions/scalar/datetime/clock_math.hpp"
#include "engine/functions/scalar/families.hpp"
#include "engine/values/datetime_pattern.hpp"
#include "engine/values/decimal.hpp"

// Dates, timestamps and intervals from their fields.
namespace firedrill::scalars {
namespace {

[[noreturn]] void reject_field(Text problem) {
  fail(ErrorClass::DateTime, "DATETIME_FIELD_OUT_OF_BOUNDS.WITH_SUGGESTION",
       fmt::format("{}. {}", problem, kAnsiAdvice));
}

void require_field(Int128 value, int least, int most, Text name, Text shown_most = {}) {
  if (value >= least && value <= most) return;
  reject_field(fmt::format("Invalid value for {} (valid values {} - {}): {}", name, least,
                           shown_most.empty() ? fmt::to_string(most) : shown_most, value));
}

std::int32_t make_date(std::int32_t year, std::int32_t month, std::int32_t day) {
  require_field(year, -999'999'999, 999'999'999, "Year");
  require_field(month, 1, 12, "MonthOfYear");
  require_field(day, 1, 31, "DayOfMonth", "28/31");
  const CivilDate date{year, month, day};
  if (!date.exists()) reject_field(missing_day_message(date));
  return exactly<std::int32_t>(date.days());
}

// A 60th second is the start of the next minute.
std::int64_t make_local_time(const Arguments& args, std::int64_t row) {
  const auto field = [&](std::size_t index) { return args[index].at<std::int32_t>(row); };
  const auto micros = args[5].at<Int128>(row);
  if (micros > kMicrosPerMinute && micros < kMicrosPerMinute + kMicrosPerSecond) {
    fail(ErrorClass::DateTime, "INVALID_FRACTION_OF_SECOND",
         fmt::format("Valid range for seconds is [0, 60] (inclusive), but the provided value is {}.",
                     decimal_text(micros, 6)));
  }
  const std::int32_t days = make_date(field(0), field(1), field(2));
  require_field(field(3), 0, 23, "HourOfDay");
  require_field(field(4), 0, 59, "MinuteOfHour");
  require_field(divide_rounding<Int128>(micros, kMicrosPerSecond, Rounding::Floor), 0, 60, "SecondOfMinute",
                "59");
  return exactly<std::int64_t>(Int128{days} * kMicrosPerDay + field(3) * kMicrosPerHour +
                               field(4) * kMicrosPerMinute + micros);
}

// With ANSI off, fields out of range give NULL.
ExprPtr bind_checked(CallSite& site, const DataType& type, const Kernel& kernel, std::string variant = {}) {
  const bool ansi = site.conf.ansi();
  return site.scalar(type, {.kernel = ansi ? kernel : tolerant(kernel),
                            .nulls = nullable_if(!ansi),
                            .can_fail = ansi,
                            .variant = std::move(variant)});
}

ExprPtr bind_make_date(CallSite& site) {
  site.expect({Integer, Integer, Integer});
  return bind_checked(site, Date, kernel_of(make_date));
}

Binder timestamp_maker(TypeKind kind) {
  return [kind](CallSite& site) {
    if (site.size() == 1 && site.type(0).is(Date))
      return site.defined_as(explicit_cast(site[0], kind, CastMode::Ansi, site.conf));
    site.expect_count(6, kind == Timestamp ? 7 : 6);
    site.expect({Integer, Integer, Integer, Integer, Integer, DataType::decimal(16, 6), String}, 1);
    const TimeZone zone = zone_of(kind, site.conf);
    const auto kernel = [zone](const Arguments& args) {
      return build_rows(args, [&](ColumnBuilder& out, std::int64_t row) {
        out.append(
            (args.size() == 7 ? TimeZone::of(args[6].text(row)) : zone).to_utc(make_local_time(args, row)));
      });
    };
    return bind_checked(site, kind, kernel, zone.id());
  };
}

// Some integers, then seconds; all are zero if left out.
void expect_interval_fields(CallSite& site, std::size_t integers) {
  const DataType seconds = DataType::decimal(18, 6);
  Exprs zeros(integers, integer_literal(0));
  zeros.push_back(literal(scalar(seconds, Int128{0})));
  add_defaults(site, 0, zeros);
  for (std::size_t index = 0; index < site.size(); ++index)
    site.coerce(index, index < integers ? Integer : seconds);
}

template <class Whole>
Whole interval_part(Int128 value) {
  if (value != static_cast<Whole>(value)) fail_interval_overflow();
  return static_cast<Whole>(value);
}

std::int32_t make_months(std::int32_t years, std::int32_t months) {
  return interval_part<std::int32_t>(Int128{years} * 12 + months);
}

std::int64_t make_micros(std::int32_t days, std::int32_t hours, std::int32_t minutes, Int128 micros) {
  return interval_part<std::int64_t>(Int128{days} * kMicrosPerDay + Int128{hours} * kMicrosPerHour +
                                     minutes * kMicrosPerMinute + micros);
}

Column make_intervals(const Arguments& args) {
  return build_rows(args, [&](ColumnBuilder& out, std::int64_t row) {
    const auto field = [&](std::size_t index) { return args[index].at<std::int32_t>(row); };
    const Int128 months = Int128{field(0)} * 12 + field(1);
    const Int128 days = Int128{field(2)} * 7 + field(3);
    if (!fits_width(months, 4) || !fits_width(days, 4)) fail_overflow("integer overflow");
    out.append(firedrill::CalendarInterval{static_cast<std::int32_t>(months), static_cast<std::int32_t>(days),
                                           make_micros(0, field(4), field(5), args[6].at<Int128>(row))});
  });
}

// Spark leaves the zone out of this one's name.
ExprPtr bind_try_make_timestamp(CallSite& site) {
  const ExprPtr bound = try_form(timestamp_maker(Timestamp))(site);
  if (site.name == "try_make_timestamp" && site.size() == 7) site.arguments.pop_back();
  return site.defined_as(bound);
}

ExprPtr bind_make_interval(CallSite& site) {
  expect_interval_fields(site, 6);
  return bind_checked(site, TypeKind::CalendarInterval, make_intervals);
}

ExprPtr bind_make_dt_interval(CallSite& site) {
  expect_interval_fields(site, 3);
  return site.scalar(DayTimeInterval, {.kernel = kernel_of(make_micros), .can_fail = true});
}

}  // namespace

void add_datetime_makers(FunctionRegistry& registry) {
  constexpr Text kLocal = "years=None, months=None, days=None, hours=None, mins=None, secs=None, date=None";
  constexpr Text kZoned =
      "years=None, months=None, days=None, hours=None, mins=None, secs=None, timezone=None, date=None";
  constexpr Text kInterval = "years=0, months=0, weeks=0, days=0, hours=0, mins=0, secs=0";
  registry.add({"make_date", "year, month, day", "A date from its fields.", bind_make_date});
  registry.add({"make_timestamp",
                kZoned,
                "A timestamp from its fields.",
                timestamp_maker(Timestamp),
                {"make_timestamp_ltz"}});
  registry.add({"try_make_timestamp",
                kZoned,
                "Like `make_timestamp`, but NULL for bad fields.",
                bind_try_make_timestamp,
                {"try_make_timestamp_ltz"}});
  registry.add({"make_timestamp_ntz", kLocal, "A timestamp without a time zone, from its fields.",
                timestamp_maker(TimestampNtz)});
  registry.add({"try_make_timestamp_ntz", kLocal, "Like `make_timestamp_ntz`, but NULL for bad fields.",
                try_form(timestamp_maker(TimestampNtz))});
  registry.add({"make_interval", kInterval, "A calendar interval from its fields.", bind_make_interval});
  registry.add({"try_make_interval", kInterval, "Like `make_interval`, but NULL on overflow.",
                try_form(bind_make_interval)});
  registry.add({"make_dt_interval", "days=0, hours=0, mins=0, secs=0", "A day-time interval from its fields.",
                bind_make_dt_interval});
  registry.add(
      {"make_ym_interval", "years=0, months=0", "A year-month interval from its fields.",
       plain(
           {.inputs = {Integer, Integer}, .result = YearMonthInterval, .defaults = {0, 0}, .can_fail = true},
           make_months)});
}

}  // namespace firedrill::scalars
