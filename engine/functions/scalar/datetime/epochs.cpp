#include "engine/expr/build.hpp"
#include "engine/expr/display.hpp"
#include "engine/functions/cast/converter.hpp"
#include "engine/functions/scalar/datetime/clock_math.hpp"
#include "engine/functions/scalar/families.hpp"
#include "engine/functions/scalar/prepared.hpp"
#include "engine/values/decimal.hpp"

// The present, counts since 1970, and time zones.
namespace firedrill::scalars {
namespace {

Binder query_start(TypeKind kind) {
  return [kind](CallSite& site) {
    site.expect_count(0);
    if (site.name == "curdate") site.name = "current_date";
    const Converter converter{.zone = TimeZone::of_session(site.conf)};
    const auto kernel = [converter](const Arguments& args) {
      return repeat(converter.convert(scalar(Timestamp, args.context.query_start_micros), args.result_type),
                    0, args.rows);
    };
    return site.scalar(kind, {.kernel = kernel, .constant_foldable = false, .variant = converter.zone.id()});
  };
}

ExprPtr bind_current_timezone(CallSite& site) {
  site.expect_count(0);
  return site.defined_as(string_literal(site.conf.time_zone()));
}

Column relabel(const Arguments& args) { return args[0].with_type(args.result_type); }

void require_exactly(CallSite& site, TypeKind kind) {
  site.expect_count(1);
  if (!site.type(0).is(kind) && !site.type(0).is(Null)) site.wrong_type(0, DataType(kind).sql_name());
  cast_argument(site, 0, kind);
}

Binder since_epoch(std::int64_t unit) {
  return [unit](CallSite& site) {
    require_exactly(site, Timestamp);
    return site.scalar(
        Long, total_kernel<std::int64_t>([unit](std::int64_t micros) { return floor_div(micros, unit); }));
  };
}

ExprPtr bind_unix_date(CallSite& site) {
  require_exactly(site, Date);
  return site.scalar(Integer, relabel);
}

Binder from_epoch(std::int64_t unit) {
  return [unit](CallSite& site) {
    site.expect_count(1);
    if (!site.type(0).is_integral() && !site.type(0).is(Null)) site.wrong_type(0, "INTEGRAL");
    cast_argument(site, 0, Long);
    const auto to_micros = [unit](std::int64_t count) { return exactly<std::int64_t>(Int128{count} * unit); };
    return site.scalar(Timestamp,
                       {.kernel = row_kernel<std::int64_t>(to_micros), .can_fail = true, .one_to_one = true});
  };
}

ExprPtr bind_timestamp_seconds(CallSite& site) {
  site.expect_count(1);
  require_number(site, 0);
  if (site.type(0).is_integral()) return from_epoch(kMicrosPerSecond)(site);
  if (site.type(0).is_floating())
    return site.defined_as(explicit_cast(site[0], Timestamp, CastMode::Legacy, site.conf));
  const auto to_micros = [scale = site.type(0).scale()](Int128 seconds) {
    if (scale > 6 && seconds % kPowersOfTen[scale - 6] != 0)
      fail(ErrorClass::Arithmetic, "", "Rounding necessary");
    return exactly<std::int64_t>(
        rescale_decimal(seconds, scale, DataType::decimal(38, 6)).value_or(kPowersOfTen.back()));
  };
  return site.scalar(Timestamp, {.kernel = row_kernel<Int128>(to_micros), .can_fail = true});
}

Binder zone_shift(bool from_utc) {
  return [from_utc](CallSite& site) {
    site.expect({Timestamp, String});
    const Prepared<TimeZone> zones(site, 1, TimeZone::of);
    const auto kernel = [=](const Arguments& args) {
      return build_rows(args, [&](ColumnBuilder& out, std::int64_t row) {
        const auto micros = args[0].at<std::int64_t>(row);
        out.append(from_utc ? zones.at(args, row).to_local(micros) : zones.at(args, row).to_utc(micros));
      });
    };
    return site.scalar(Timestamp, {.kernel = kernel, .can_fail = zones.can_fail(), .one_to_one = true});
  };
}

ExprPtr bind_convert_timezone(CallSite& site) {
  if (site.size() == 2) site.arguments.insert(site.arguments.begin(), call_at(site, "current_timezone", {}));
  site.expect({String, String, TimestampNtz});
  const Prepared<TimeZone> sources(site, 0, TimeZone::of);
  const Prepared<TimeZone> targets(site, 1, TimeZone::of);
  const auto kernel = [=](const Arguments& args) {
    return build_rows(args, [&](ColumnBuilder& out, std::int64_t row) {
      const std::int64_t instant = sources.at(args, row).to_utc(args[2].at<std::int64_t>(row));
      out.append(targets.at(args, row).to_local(instant));
    });
  };
  return site.scalar(TimestampNtz, {.kernel = kernel, .can_fail = sources.can_fail() || targets.can_fail()});
}

ExprPtr bind_window_time(CallSite& site) {
  site.expect_count(1);
  const DataType& window = site.type(0);
  if (!window.is(Struct) || window.fields().size() != 2 || window.fields()[1].name != "end")
    fail_analysis("", "The input is not a correct window column: " + pretty_name(site[0]));
  const ExprPtr microsecond = literal(scalar(DayTimeInterval, std::int64_t{1}));
  return site.defined_as(call_at(site, "-", {get_field(site[0], 1), microsecond}));
}

}  // namespace

void add_epoch_functions(FunctionRegistry& registry) {
  registry.add(
      {"current_timestamp", "", "When the query started, in virtual time.", query_start(Timestamp), {"now"}});
  registry.add({"current_date", "", "The date on which the query started.", query_start(Date), {"curdate"}});
  registry.add(
      {"localtimestamp", "", "When the query started, without a time zone.", query_start(TimestampNtz)});
  registry.add({"current_timezone", "", "The session's time zone.", bind_current_timezone});
  registry.add({"unix_date", "col", "The days since 1970.", bind_unix_date});
  registry.add({"unix_seconds", "col", "The seconds since 1970.", since_epoch(kMicrosPerSecond)});
  registry.add({"unix_millis", "col", "The milliseconds since 1970.", since_epoch(1000)});
  registry.add({"unix_micros", "col", "The microseconds since 1970.", since_epoch(1)});
  registry.add({"date_from_unix_date", "days", "The date some days after 1970 began.",
                with_kernel({{Integer}, Date}, relabel)});
  registry.add(
      {"timestamp_seconds", "col", "The timestamp some seconds after 1970 began.", bind_timestamp_seconds});
  registry.add(
      {"timestamp_millis", "col", "The timestamp some milliseconds after 1970 began.", from_epoch(1000)});
  registry.add(
      {"timestamp_micros", "col", "The timestamp some microseconds after 1970 began.", from_epoch(1)});
  registry.add({"from_utc_timestamp", "timestamp, tz:lit", "What a zone's clocks show at a time in UTC.",
                zone_shift(true)});
  registry.add({"to_utc_timestamp", "timestamp, tz:lit",
                "The time in UTC when a zone's clocks show this one.", zone_shift(false)});
  registry.add({"convert_timezone", "sourceTz:lit=None, targetTz:lit=None, sourceTs=None",
                "Moves a local time from one zone to another.", bind_convert_timezone});
  registry.add({"window_time", "windowColumn", "The last microsecond of a time window.", bind_window_time});
}

}  // namespace firedrill::scalars
