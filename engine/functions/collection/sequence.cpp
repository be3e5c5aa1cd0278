#include <fmt/format.h>

#include "engine/functions/cast/cast.hpp"
#include "engine/functions/collection/lists.hpp"
#include "engine/functions/map_rows.hpp"
#include "engine/values/time_zone.hpp"

namespace firedrill::lists {
namespace {

[[noreturn]] void bad_boundaries(std::int64_t start, std::int64_t stop, std::int64_t step) {
  fail(ErrorClass::IllegalArgument, "",
       fmt::format("requirement failed: Illegal sequence boundaries: {} to {} by {}", start, stop, step));
}

// At most this many values, for a step that goes the right way.
std::int64_t sequence_length(std::int64_t start, std::int64_t stop, std::int64_t step) {
  if (start == stop) return 1;
  if (step == 0 || (step > 0) != (stop > start)) bad_boundaries(start, stop, step);
  return static_cast<std::int64_t>(std::min<Int128>((Int128{stop} - start) / step + 1, INT32_MAX));
}

// Longs, as the result's element type.
Column narrowed(const Column& arrays, const DataType& type) {
  const Column& longs = arrays.child();
  const DataType& element = type.element();
  const Column values = element.is(TypeKind::Date)
                            ? cast_column(longs, TypeKind::Integer, CastMode::Legacy, {})
                        : element.is_integral() ? cast_column(longs, element, CastMode::Legacy, {})
                                                : longs;
  return arrays.with_children(type, {values.with_type(element)});
}

Column build_sequences(const Arguments& args,
                       const std::function<void(ColumnBuilder&, std::int64_t row)>& fill) {
  const DataType longs = DataType::array(TypeKind::Long, false);
  const Arguments as_longs{args.columns, args.rows, longs, args.context, args.state};
  return narrowed(build_rows(as_longs,
                             [&](ColumnBuilder& result, std::int64_t row) {
                               fill(result.child(), row);
                               result.end_nested();
                             }),
                  args.result_type);
}

Column integer_sequence(const Arguments& args) {
  return build_sequences(args, [&](ColumnBuilder& values, std::int64_t row) {
    const std::int64_t start = args[0].integer(row);
    const std::int64_t stop = args[1].integer(row);
    const std::int64_t step = args.size() == 3 ? args[2].integer(row) : start <= stop ? 1 : -1;
    const std::int64_t length = sequence_length(start, stop, step);
    limit_elements(values.size() + length, "sequence");
    for (std::int64_t at = 0; at < length; ++at) values.append(start + at * step);
  });
}

CalendarInterval calendar_step(const Column& steps, std::int64_t row) {
  if (steps.type().is(TypeKind::CalendarInterval)) return steps.at<CalendarInterval>(row);
  const std::int64_t amount = steps.integer(row);
  if (steps.type().is(TypeKind::YearMonthInterval)) return {.months = static_cast<std::int32_t>(amount)};
  return {.days = static_cast<std::int32_t>(amount / kMicrosPerDay), .microseconds = amount % kMicrosPerDay};
}

// Months and days go by the local calendar, and each value is counted from the start.
Column time_sequence(const Arguments& args, const TimeZone& zone) {
  const std::int64_t unit = args[0].type().is(TypeKind::Date) ? kMicrosPerDay : 1;
  return build_sequences(args, [&](ColumnBuilder& values, std::int64_t row) {
    const std::int64_t start = args[0].integer(row) * unit;
    const std::int64_t stop = args[1].integer(row) * unit;
    const CalendarInterval step =
        args.size() == 3 ? calendar_step(args[2], row) : CalendarInterval{.days = start <= stop ? 1 : -1};
    if (unit != 1 && step.months == 0 && step.days == 0) {
      fail(ErrorClass::IllegalArgument, "",
           "requirement failed: sequence step must be an interval of day granularity if start and end values "
           "are dates");
    }
    const std::int64_t roughly =
        (std::int64_t{step.months} * 28 + step.days) * kMicrosPerDay + step.microseconds;
    limit_elements(values.size() + sequence_length(start, stop, roughly), "sequence");
    const std::int64_t local = zone.to_local(start);
    for (std::int64_t at = 0; at == 0 || start != stop; ++at) {
      const std::int64_t day = add_months(day_of_micros(local), at * step.months) + at * step.days;
      const std::int64_t value =
          zone.to_utc(day * kMicrosPerDay + floor_mod(local, kMicrosPerDay), zone.offset_at(start)) +
          at * step.microseconds;
      if (roughly > 0 ? value > stop : value < stop) break;
      values.append(floor_div(value, unit));
    }
  });
}

ExprPtr bind_sequence(CallSite& site) {
  site.expect_count(2, 3);
  const bool has_interval =
      site.size() == 3 && (site.type(2).is_ansi_interval() || site.type(2).is(TypeKind::CalendarInterval));
  const ExprPtr interval = has_interval ? site[2] : nullptr;
  if (has_interval) site.arguments.pop_back();
  const DataType element = site.unify();
  if (has_interval) site.arguments.push_back(interval);
  const DataType type = DataType::array(element, false);
  if (element.is_integral() && !has_interval)
    return site.scalar(type, {.kernel = integer_sequence, .can_fail = true});
  if (!element.is_datetime() || (site.size() == 3 && !has_interval)) {
    site.mismatch("SEQUENCE_WRONG_INPUT_TYPES",
                  "`sequence` takes whole numbers, or dates or timestamps with an interval for the step.");
  }
  const TimeZone zone = element.is(TypeKind::Timestamp) ? TimeZone::of_session(site.conf) : TimeZone();
  return site.scalar(type, {.kernel = [zone](const Arguments& args) { return time_sequence(args, zone); },
                            .can_fail = true,
                            .variant = zone.id()});
}

}  // namespace

void add_sequence(FunctionRegistry& registry) {
  registry.add({"sequence", "start, stop, step=None", "The numbers, dates or timestamps from start to stop.",
                bind_sequence});
}

}  // namespace firedrill::lists
