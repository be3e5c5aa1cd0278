#include <algorithm>

#include <fmt/format.h>

#include "engine/base/text.hpp"
#include "engine/expr/build.hpp"
#include "engine/expr/display.hpp"
#include "engine/functions/cast/convert_rows.hpp"
#include "engine/functions/cast/converter.hpp"
#include "engine/functions/scalar/datetime/clock_math.hpp"
#include "engine/functions/scalar/families.hpp"
#include "engine/values/datetime_pattern.hpp"
#include "engine/values/interval_text.hpp"

namespace firedrill::scalars {
namespace {

template <int (*kField)(std::int32_t)>
ExprPtr bind_date_field(CallSite& site) {
  site.expect({Date});
  return site.scalar(Integer, [](const Arguments& args) {
    return map_values<std::int32_t>(args[0], Integer, [](std::int32_t days) { return kField(days); });
  });
}

int year_field(std::int32_t days) { return CivilDate::of(days).year; }
int month_field(std::int32_t days) { return CivilDate::of(days).month; }
int day_field(std::int32_t days) { return CivilDate::of(days).day; }
int quarter_field(std::int32_t days) { return (month_field(days) + 2) / 3; }
int day_of_year_field(std::int32_t days) { return day_of_year(days); }
int weekday_field(std::int32_t days) { return weekday_of(days); }
int iso_weekday_field(std::int32_t days) { return weekday_of(days) + 1; }
int day_of_week_field(std::int32_t days) { return (weekday_of(days) + 1) % 7 + 1; }
int week_field(std::int32_t days) { return (day_of_year(thursday_of_week(days)) - 1) / 7 + 1; }
int week_year_field(std::int32_t days) { return CivilDate::of(thursday_of_week(days)).year; }

// How many of kUnit the clock shows since the last whole kCycle.
template <std::int64_t kUnit, std::int64_t kCycle>
ExprPtr bind_time_field(CallSite& site) {
  using Result = std::conditional_t<kUnit == 1, Int128, std::int32_t>;
  site.expect_count(1);
  site.coerce(0, {Timestamp, TimestampNtz});
  const TimeZone zone = zone_of(site.type(0), site.conf);
  const auto kernel = [zone](const Arguments& args) {
    return map_values<std::int64_t>(args[0], args.result_type, [&](std::int64_t micros) {
      return static_cast<Result>(floor_mod(zone.to_local(micros), kCycle) / kUnit);
    });
  };
  return site.scalar(kUnit == 1 ? DataType::decimal(8, 6) : Integer,
                     {.kernel = kernel, .variant = zone.id()});
}

struct ExtractField {
  Text names;  // Each between spaces.
  ExprPtr (*bind)(CallSite&);
  std::optional<IntervalField> of_interval;
};
constexpr ExtractField kExtractFields[] = {
    {" year y years yr yrs ", bind_date_field<year_field>, IntervalField::Year},
    {" yearofweek ", bind_date_field<week_year_field>},
    {" quarter qtr ", bind_date_field<quarter_field>},
    {" month mon mons months ", bind_date_field<month_field>, IntervalField::Month},
    {" week w weeks ", bind_date_field<week_field>},
    {" day d days ", bind_date_field<day_field>, IntervalField::Day},
    {" dayofweek dow ", bind_date_field<day_of_week_field>},
    {" dayofweek_iso dow_iso ", bind_date_field<iso_weekday_field>},
    {" doy ", bind_date_field<day_of_year_field>},
    {" hour h hours hr hrs ", bind_time_field<kMicrosPerHour, kMicrosPerDay>, IntervalField::Hour},
    {" minute m min mins minutes ", bind_time_field<kMicrosPerMinute, kMicrosPerHour>, IntervalField::Minute},
    {" second s sec seconds secs ", bind_time_field<1, kMicrosPerMinute>, IntervalField::Second},
};

std::int64_t interval_field_at(const Column& values, std::int64_t row, IntervalField field) {
  using enum IntervalField;
  std::int64_t total = 0;
  if (values.type().is_ansi_interval()) {
    total = values.integer(row);
  } else {
    const auto value = values.at<firedrill::CalendarInterval>(row);
    total = field <= Month ? value.months : value.microseconds;
    if (field == Day) return value.days + total / kMicrosPerDay;
  }
  if (field != Year && field != Day)
    total %= interval_unit(static_cast<IntervalField>(std::to_underlying(field) - 1));
  return field == Second ? total : total / interval_unit(field);
}

ExprPtr bind_interval_field(const CallSite& site, IntervalField field) {
  using enum IntervalField;
  const DataType& source = site.type(0);
  if (source.is_ansi_interval() && (field < source.start_field() || field > source.end_field()))
    return nullptr;
  const auto kernel = [field](const Arguments& args) {
    const Column longs = generate_column<std::int64_t>(Long, args.rows, [&](std::int64_t row) {
                           return interval_field_at(args[0], row, field);
                         }).with_nulls_of(args[0]);
    if (field != Second) return narrow_longs(longs, args.result_type);
    return map_values<std::int64_t>(longs, args.result_type,
                                    [](std::int64_t micros) { return Int128{micros}; });
  };
  return site.scalar(field == Second                 ? DataType::decimal(8, 6)
                     : field == Year || field == Day ? Integer
                                                     : Byte,
                     kernel);
}

ExprPtr bind_extract(CallSite& site) {
  site.expect_count(2);
  if (site.name != "date_part")
    site.display = [name = site.name](std::span<const std::string> text) {
      return fmt::format("{}({} FROM {})", name, text[0], text[1]);
    };
  const std::optional<std::string> name = constant_text(site, 0);
  if (!name) return site.defined_as(null_literal(Double));
  const std::string word = " " + to_lower(*name) + " ";
  const auto* field = std::ranges::find_if(
      kExtractFields, [&](const ExtractField& each) { return each.names.contains(word); });
  CallSite inner{
      .name = "extract_" + to_lower(*name), .arguments = {site[1]}, .conf = site.conf, .origin = site.origin};
  const bool of_interval = site.type(1).is_ansi_interval() || site.type(1).is(TypeKind::CalendarInterval);
  ExprPtr bound;
  if (field != std::end(kExtractFields))
    bound = !of_interval         ? field->bind(inner)
            : field->of_interval ? bind_interval_field(inner, *field->of_interval)
                                 : nullptr;
  if (bound) return site.defined_as(bound);
  fail_analysis("INVALID_EXTRACT_FIELD",
                fmt::format("Cannot extract {} from \"{}\".", backquoted(*name), pretty_name(site[1])));
}

}  // namespace

void add_datetime_fields(FunctionRegistry& registry) {
  registry.add({"year", "col", "The year.", bind_date_field<year_field>});
  registry.add({"quarter", "col", "The quarter, from 1 to 4.", bind_date_field<quarter_field>});
  registry.add({"month", "col", "The month, from 1 to 12.", bind_date_field<month_field>});
  registry.add({"dayofmonth", "col", "The day of the month.", bind_date_field<day_field>, {"day"}});
  registry.add({"dayofyear", "col", "The day of the year.", bind_date_field<day_of_year_field>});
  registry.add({"dayofweek", "col", "The day of the week; Sunday is 1.", bind_date_field<day_of_week_field>});
  registry.add({"weekday", "col", "The day of the week; Monday is 0.", bind_date_field<weekday_field>});
  registry.add({"weekofyear", "col", "The ISO week.", bind_date_field<week_field>});
  registry.add({"hour", "col", "The hour.", bind_time_field<kMicrosPerHour, kMicrosPerDay>});
  registry.add({"minute", "col", "The minute.", bind_time_field<kMicrosPerMinute, kMicrosPerHour>});
  registry.add({"second", "col", "The whole seconds.", bind_time_field<kMicrosPerSecond, kMicrosPerMinute>});
  registry.add({"dayname", "col", "The weekday, in three letters.",
                plain(
                    {{Date}, String},
                    +[](std::int32_t days) { return weekday_name(weekday_of(days)).substr(0, 3); })});
  registry.add(
      {"monthname", "col", "The month, in three letters.",
       plain(
           {{Date}, String}, +[](std::int32_t days) { return month_name(month_field(days)).substr(0, 3); })});
  registry.add({"extract",
                "field:lit, source",
                "A named field of a date, timestamp or interval.",
                bind_extract,
                {"date_part", "datepart"}});
}

}  // namespace firedrill::scalars
