#include <cmath>

#include <fmt/format.h>

#include "engine/expr/build.hpp"
#include "engine/functions/cast/convert_rows.hpp"
#include "engine/functions/cast/converter.hpp"
#include "engine/functions/cast/errors.hpp"
#include "engine/functions/scalar/datetime/clock_math.hpp"
#include "engine/functions/scalar/operators/operands.hpp"
#include "engine/values/decimal.hpp"

// Mirrors Spark's BinaryArithmeticWithDatetimeResolver.
namespace firedrill::scalars {
namespace {

using MixedInterval = firedrill::CalendarInterval;

bool is_any_interval(const DataType& type) {
  return type.is_ansi_interval() || type.is(TypeKind::CalendarInterval);
}
bool is_any_timestamp(const DataType& type) { return type.is(Timestamp) || type.is(TimestampNtz); }

[[noreturn]] void fail_interval_by_zero() {
  fail(ErrorClass::Arithmetic, "INTERVAL_DIVIDED_BY_ZERO",
       "Division by zero. Use `try_divide` to tolerate divisor being 0 and return NULL instead.");
}

void append_interval(ColumnBuilder& out, Int128 value) {
  out.type().is(YearMonthInterval) ? out.append(exactly<std::int32_t>(value))
                                   : out.append(exactly<std::int64_t>(value));
}

MixedInterval interval_at(const Column& values, std::int64_t row, int sign) {
  if (values.type().is(YearMonthInterval)) return {.months = sign * values.at<std::int32_t>(row)};
  if (values.type().is(DayTimeInterval)) {
    const std::int64_t micros = sign * values.at<std::int64_t>(row);
    return {.days = static_cast<std::int32_t>(micros / kMicrosPerDay),
            .microseconds = micros % kMicrosPerDay};
  }
  const auto value = values.at<MixedInterval>(row);
  return {sign * value.months, sign * value.days, sign * value.microseconds};
}

ExprPtr bind_interval_sum(CallSite& site, int sign) {
  const DataType type = unify_operands(site);
  const auto kernel = [sign](const Arguments& args) {
    return build_rows(args, [&](ColumnBuilder& out, std::int64_t row) {
      if (args.result_type.is_ansi_interval()) {
        const Int128 sum = args[0].integer(row) + Int128{args[1].integer(row)} * sign;
        if (!fits_width(sum, args.result_type.fixed_width()))
          fail_interval_overflow(sign > 0 ? "try_add" : "try_subtract");
        return append_interval(out, sum);
      }
      const MixedInterval a = interval_at(args[0], row, 1);
      const MixedInterval b = interval_at(args[1], row, sign);
      out.append(MixedInterval{a.months + b.months, a.days + b.days, a.microseconds + b.microseconds});
    });
  };
  return site.scalar(type, {.kernel = kernel, .can_fail = true});
}

ExprPtr bind_whole_days(const CallSite& site, int sign) {
  const CallSite extract{.name = "extractansiintervaldays", .arguments = {site[1]}, .conf = site.conf};
  const ExprPtr days = extract.scalar(Integer, kernel_of(+[](std::int64_t micros) {
                                        return static_cast<std::int32_t>(micros / kMicrosPerDay);
                                      }));
  return call_at(site, "date_add", {site[0], sign > 0 ? days : call_at(site, "-", {days})});
}

std::int32_t shift_date(std::int32_t days, const MixedInterval& by, bool ansi) {
  if (ansi && by.microseconds != 0) {
    fail(ErrorClass::IllegalArgument, "INVALID_INTERVAL_WITH_MICROSECONDS_ADDITION",
         "Cannot add an interval to a date because its microseconds part is not 0. Cast the date to a "
         "timestamp first.");
  }
  return exactly<std::int32_t>(add_months(days, by.months) + by.days + day_of_micros(by.microseconds));
}

// A date, timestamp or string, then an interval.
ExprPtr bind_shift(CallSite& site, int sign) {
  const DataType start = site.type(0);
  const DataType& interval = site.type(1);
  if (start.is(Date) && interval == DataType::interval(IntervalField::Day, IntervalField::Day))
    return bind_whole_days(site, sign);
  site.display = [sign](std::span<const std::string> text) {
    return text[0] + (sign > 0 ? " + " : " - ") + text[1];
  };
  if (!is_any_timestamp(start) && !(start.is(Date) && !interval.is(DayTimeInterval)))
    site.coerce(0, Timestamp);
  const TimeZone zone = zone_of(site.type(0), site.conf);
  const auto kernel = [sign, zone, ansi = site.conf.ansi()](const Arguments& args) {
    return build_rows(args, [&](ColumnBuilder& out, std::int64_t row) {
      const MixedInterval by = interval_at(args[1], row, sign);
      if (args.result_type.is(Date)) return out.append(shift_date(args[0].at<std::int32_t>(row), by, ansi));
      out.append(shift_timestamp(args[0].at<std::int64_t>(row), by.months, by.days, by.microseconds, zone));
    });
  };
  site.name = sign > 0 ? "add_interval" : "subtract_interval";
  const ExprPtr moved = site.scalar(site.type(0), {.kernel = kernel, .can_fail = true, .variant = zone.id()});
  return start.is(String) ? implicit_cast(moved, String, site.conf) : moved;
}

// Timestamps differ by what the clock shows, not by elapsed time.
ExprPtr bind_difference(CallSite& site) {
  const bool dates = !is_any_timestamp(site.type(0)) && !is_any_timestamp(site.type(1));
  const TypeKind kind = dates                                                            ? Date
                        : site.type(0).is(TimestampNtz) || site.type(1).is(TimestampNtz) ? TimestampNtz
                                                                                         : Timestamp;
  for (const std::size_t side : {0, 1}) {
    if (!site.type(side).is_datetime() &&
        !(site.type(side).is(String) && (site.conf.ansi() || (dates && side == 0))))
      site.wrong_type(side, dates ? "DATE" : "(TIMESTAMP OR TIMESTAMP WITHOUT TIME ZONE)");
  }
  cast_operands(site, kind);
  const TimeZone zone = zone_of(kind, site.conf);
  const auto kernel = [dates, zone](const Arguments& args) {
    return build_rows(args, [&](ColumnBuilder& out, std::int64_t row) {
      const auto local = [&](const Column& side) {
        return dates ? Int128{side.integer(row)} * kMicrosPerDay : zone.to_local(side.integer(row));
      };
      out.append(exactly<std::int64_t>(local(args[0]) - local(args[1])));
    });
  };
  site.name = "subtract_datetimes";
  return site.scalar(
      DataType::interval(IntervalField::Day, dates ? IntervalField::Day : IntervalField::Second),
      {.kernel = kernel, .can_fail = true, .variant = zone.id()});
}

// A bare NULL beside a date or timestamp is an interval in a sum, and another of its kind in a difference.
void settle_null_operand(CallSite& site, int sign) {
  for (const std::size_t side : {0, 1}) {
    const DataType other = site.type(1 - side);
    if (!site.type(side).is(Null)) continue;
    if (other.is_datetime()) cast_argument(site, side, sign > 0 ? DayTimeInterval : other);
    if (other.is_ansi_interval()) cast_argument(site, side, other);
  }
}

// Whether `offset` moves `start`, and is not simply added to it.
bool is_shift(const DataType& start, const DataType& offset) {
  if (offset.is(YearMonthInterval)) return start.is_datetime();
  return is_any_interval(offset) && start.kind() != offset.kind();
}

ExprPtr bind_datetime_sum(CallSite& site, int sign) {
  settle_null_operand(site, sign);
  if (sign > 0 && !is_shift(site.type(0), site.type(1)) &&
      (is_shift(site.type(1), site.type(0)) || (site.type(1).is(Date) && !site.type(0).is(Date))))
    std::swap(site.arguments[0], site.arguments[1]);
  const DataType left = site.type(0);
  const DataType right = site.type(1);
  if (is_shift(left, right)) return bind_shift(site, sign);
  if (sign < 0 && (is_any_timestamp(left) || is_any_timestamp(right) || right.is(Date) ||
                   (left.is(Date) && right.is(String) && site.conf.ansi())))
    return bind_difference(site);
  if (!left.is(Date))
    return is_any_interval(left) || is_any_interval(right) ? bind_interval_sum(site, sign) : nullptr;
  site.name = sign > 0 ? "date_add" : "date_sub";
  site.display = nullptr;
  if (right.is(String)) site.wrong_type(1, R"(("INT" or "SMALLINT" or "TINYINT"))");
  return call_at(site, site.name, site.arguments);
}

std::optional<Int128> scale_interval(std::int64_t value, const Column& factors, std::int64_t row,
                                     bool divide) {
  if (factors.type().is(Decimal)) {
    const auto factor = factors.at<Int128>(row);
    const DataType whole = DataType::decimal(38, 0);
    if (!divide) return multiply_decimals(value, 0, factor, factors.type().scale(), whole);
    if (factor == 0) fail_interval_by_zero();
    return divide_decimals(value, 0, factor, factors.type().scale(), whole);
  }
  const auto factor = factors.at<double>(row);
  if (divide && factor == 0) fail_interval_by_zero();
  const double result =
      std::round(divide ? static_cast<double>(value) / factor : static_cast<double>(value) * factor);
  return std::abs(result) < 1e30 ? std::optional(static_cast<Int128>(result)) : std::nullopt;
}

Column scale_mixed_intervals(const Arguments& args, bool divide, bool ansi) {
  return map_rows<MixedInterval, double>(
      args, [&](MixedInterval value, double factor) -> std::optional<MixedInterval> {
        if (divide && factor == 0) {
          if (ansi) fail_interval_by_zero();
          return std::nullopt;
        }
        const auto scaled = [&](auto part) {
          return divide ? static_cast<double>(part) / factor : static_cast<double>(part) * factor;
        };
        const auto days = saturate<std::int32_t>(scaled(value.days));
        const double micros = scaled(value.microseconds) + kMicrosPerDay * (scaled(value.days) - days);
        return MixedInterval{saturate<std::int32_t>(scaled(value.months)), days,
                             saturate<std::int64_t>(std::floor(micros + 0.5))};
      });
}

ExprPtr bind_interval_scaling(CallSite& site, bool divide) {
  if (!divide && !is_any_interval(site.type(0))) std::swap(site.arguments[0], site.arguments[1]);
  if (!is_any_interval(site.type(0))) return nullptr;
  coerce_to_number(site, 1);
  site.name = divide ? "divide_interval" : "multiply_interval";
  if (site.type(0).is(TypeKind::CalendarInterval)) {
    site.display = nullptr;
    cast_argument(site, 1, Double);
    const bool ansi = site.conf.ansi();
    return site.scalar(
        site.type(0),
        {.kernel = [=](const Arguments& args) { return scale_mixed_intervals(args, divide, ansi); },
         .nulls = Nulls::PropagateOrProduce,
         .can_fail = ansi});
  }
  const auto kernel = [divide](const Arguments& args) {
    const DataType& type = args[1].type();
    const Column factors = Converter{}.convert(args[1], type.is_floating() ? Double : decimal_type_for(type));
    return build_rows(args, [&](ColumnBuilder& out, std::int64_t row) {
      append_interval(
          out, scale_interval(args[0].integer(row), factors, row, divide).value_or(kPowersOfTen.back()));
    });
  };
  return site.scalar(site.type(0).kind(), {.kernel = kernel, .can_fail = true});
}

ExprPtr bind_interval_quotient(CallSite& site) {
  unify_operands(site);
  const auto kernel = [divide = number_kernel(Quotient, cast_mode(site.conf))](const Arguments& args) {
    const std::array longs{as_longs(args[0]), as_longs(args[1])};
    return divide({longs, args.rows, args.result_type, args.context, args.state, nullptr});
  };
  return site.scalar(Long, {.kernel = kernel, .nulls = Nulls::PropagateOrProduce, .can_fail = true});
}

}  // namespace

ExprPtr bind_datetime_arithmetic(CallSite& site, Arithmetic operation) {
  if (operation <= Subtract) return bind_datetime_sum(site, operation == Add ? 1 : -1);
  if (operation <= Divide && (is_any_interval(site.type(0)) || is_any_interval(site.type(1))))
    return bind_interval_scaling(site, operation == Divide);
  return operation == Quotient && site.type(0).is_ansi_interval() ? bind_interval_quotient(site) : nullptr;
}

}  // namespace firedrill::scalars
