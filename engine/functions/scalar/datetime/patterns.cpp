#include <fmt/format.h>

#include "engine/expr/build.hpp"
#include "engine/functions/cast/convert_rows.hpp"
#include "engine/functions/cast/converter.hpp"
#include "engine/functions/scalar/datetime/clock_math.hpp"
#include "engine/functions/scalar/datetime/day_texts.hpp"
#include "engine/functions/scalar/families.hpp"
#include "engine/functions/scalar/prepared.hpp"
#include "engine/values/datetime_pattern.hpp"

// Dates and timestamps to and from text. The pattern is the second argument.
namespace firedrill::scalars {
namespace {

constexpr const char* kDefaultPattern = "yyyy-MM-dd HH:mm:ss";

Prepared<DatetimePattern> prepared_pattern(CallSite& site, DatetimePattern::Use use) {
  site.coerce(1, String);
  return {site, 1, [use](Text pattern) { return DatetimePattern(pattern, use); }};
}

ExprPtr bind_formatting(CallSite& site, std::int64_t unit, Nulls nulls) {
  const TimeZone zone = TimeZone::of_session(site.conf);
  const Prepared<DatetimePattern> pattern = prepared_pattern(site, DatetimePattern::Use::Format);
  const auto kernel = [=](const Arguments& args) {
    if (!pattern.can_fail() && pattern.at(args, 0).shows_only_the_day()) {
      if (!args.state.has_value()) args.state.emplace<DayTexts>();
      const Column days = map_values<std::int64_t>(
          args[0], Date, [&](std::int64_t time) { return zone.day_of(time * unit); });
      if (auto texts = std::any_cast<DayTexts&>(args.state).look_up(days, pattern.at(args, 0))) return *texts;
    }
    return build_rows(args, [&](ColumnBuilder& out, std::int64_t row) {
      append_formatted(out, pattern.at(args, row), args[0].at<std::int64_t>(row) * unit, zone);
    });
  };
  return site.scalar(
      String, {.kernel = kernel, .nulls = nulls, .can_fail = pattern.can_fail(), .variant = zone.id()});
}

ExprPtr bind_date_format(CallSite& site) {
  site.expect({Timestamp, String});
  return bind_formatting(site, 1, Nulls::Propagate);
}

ExprPtr bind_from_unixtime(CallSite& site) {
  add_defaults(site, 1, {string_literal(kDefaultPattern)});
  site.coerce(0, Long);
  return bind_formatting(site, kMicrosPerSecond, Nulls::PropagateOrProduce);
}

// Gives a `via`, which is a kind of timestamp, and converts that to the result type.
ExprPtr bind_parsing(CallSite& site, TypeKind via, const DataType& result, bool strict) {
  site.coerce(0, {String, Date, Timestamp, TimestampNtz});
  const Converter converter{.zone = TimeZone::of_session(site.conf)};
  const Prepared<DatetimePattern> pattern = prepared_pattern(site, DatetimePattern::Use::Parse);
  const auto parse = [=](const Arguments& args) {
    std::string reason;
    return build_rows(args, [&](ColumnBuilder& out, std::int64_t row) {
      const auto parsed = pattern.at(args, row).parse(args[0].text(row), strict ? &reason : nullptr);
      if (parsed)
        return out.append(via == Timestamp ? parsed->instant(converter.zone) : parsed->local_micros);
      if (!strict) return out.append_null();
      fail(ErrorClass::DateTime, "CANNOT_PARSE_TIMESTAMP",
           fmt::format("{}. Use `{}` to tolerate invalid input string and return NULL instead.", reason,
                       result.is(Date) ? "try_to_date" : "try_to_timestamp"));
    });
  };
  const auto kernel = [=](const Arguments& args) {
    const Column times = args[0].type().is(String)
                             ? parse({args.columns, args.rows, via, args.context, args.state})
                             : converter.convert(args[0], via);
    if (!result.is(Long)) return converter.convert(times, result);
    return map_values<std::int64_t>(times, Long,
                                    [](std::int64_t micros) { return micros / kMicrosPerSecond; });
  };
  const Nulls nulls = !site.type(0).is(String) ? Nulls::WhenAnyIs : nullable_if(!strict);
  return site.scalar(result, {.kernel = kernel,
                              .nulls = nulls,
                              .can_fail = strict || pattern.can_fail(),
                              .variant = converter.zone.id() + (strict ? " strict" : "")});
}

Binder to_datetime(TypeKind kind, bool tries = false) {
  return [=](CallSite& site) {
    site.expect_count(1, 2);
    const bool strict = site.conf.ansi() && !tries;
    if (site.size() == 2) return bind_parsing(site, kind == Date ? Timestamp : kind, kind, strict);
    if (kind != Timestamp || !site.type(0).is_numeric())
      site.coerce(0, {String, Date, Timestamp, TimestampNtz});
    return site.defined_as(
        explicit_cast(site[0], kind, strict ? CastMode::Ansi : CastMode::Legacy, site.conf));
  };
}

ExprPtr bind_unix_timestamp(CallSite& site) {
  if (site.name == "unix_timestamp" && (site.size() == 0 || (site.size() == 1 && !is_written_in_sql(site))))
    site.arguments.insert(site.arguments.begin(), call_at(site, "current_timestamp", {}));
  add_defaults(site, 1, {string_literal(kDefaultPattern)});
  if (!site.type(0).is(String) && !site.type(0).is_datetime() && !site.type(0).is(Null))
    site.wrong_type(0, R"(("STRING" or "DATE" or "TIMESTAMP" or "TIMESTAMP_NTZ"))");
  return bind_parsing(site, Timestamp, Long, site.conf.ansi());
}

}  // namespace

void add_datetime_patterns(FunctionRegistry& registry) {
  registry.add(
      {"date_format", "date, format:lit", "Writes a date or timestamp in a Java pattern.", bind_date_format});
  registry.add({"from_unixtime", "timestamp, format:lit='yyyy-MM-dd HH:mm:ss'",
                "Writes seconds since 1970 in a pattern.", bind_from_unixtime});
  registry.add({"to_date", "col, format:lit=None", "Reads a date, by a pattern or as a cast does.",
                to_datetime(Date)});
  registry.add({"try_to_date", "col, format:lit=None", "Like `to_date`, but NULL for bad text.",
                to_datetime(Date, true)});
  registry.add({"to_timestamp", "col, format:lit=None", "Reads a timestamp, by a pattern or as a cast does.",
                to_datetime(Timestamp)});
  registry.add({"try_to_timestamp", "col, format=None", "Like `to_timestamp`, but NULL for bad text.",
                to_datetime(Timestamp, true)});
  registry.add(
      {"to_timestamp_ltz", "timestamp, format=None", "The same as `to_timestamp`.", to_datetime(Timestamp)});
  registry.add({"to_timestamp_ntz", "timestamp, format=None", "Reads a timestamp without a time zone.",
                to_datetime(TimestampNtz)});
  registry.add({"unix_timestamp", "timestamp=None, format:lit='yyyy-MM-dd HH:mm:ss'",
                "The seconds since 1970 of a time, or of now.", bind_unix_timestamp});
  registry.add({"to_unix_timestamp", "timestamp, format=None", "The seconds since 1970 of a time.",
                bind_unix_timestamp});
}

}  // namespace firedrill::scalars
