// window(time, duration, slide, start). Mirrors Spark's TimeWindowing: the window becomes a column of the
// input, and a row is repeated for each sliding window that it falls in.
#include <fmt/format.h>

#include "engine/analyzer/errors.hpp"
#include "engine/analyzer/expressions/expressions.hpp"
#include "engine/column/builder.hpp"
#include "engine/functions/call_site.hpp"
#include "engine/functions/cast/cast.hpp"
#include "engine/values/calendar.hpp"

namespace firedrill::analysis {
namespace {

constexpr std::int64_t kMostOverlappingWindows = 100'000;

std::int64_t duration_micros(const CallSite& site, std::size_t index) {
  const Column value = site.constant(index);
  if (value.is_valid(0) && (value.type().is_integral() || value.type().is(TypeKind::DayTimeInterval)))
    return value.integer(0);
  const Column parsed = value.type().is(TypeKind::String)
                            ? cast_column(value, TypeKind::CalendarInterval, CastMode::Legacy, site.conf)
                            : Column::nulls(TypeKind::CalendarInterval, 1);
  if (parsed.is_null(0))
    fail_analysis("CANNOT_PARSE_INTERVAL",
                  fmt::format("Unable to parse {} as an interval.", in_quotes(site[index])));
  const auto interval = parsed.at<CalendarInterval>(0);
  if (interval.months != 0)
    fail(ErrorClass::IllegalArgument, "",
         fmt::format("Intervals greater than a month is not supported ({}).", in_quotes(site[index])));
  return interval.days * kMicrosPerDay + interval.microseconds;
}

// The start of the last window that begins at or before `time`, moved by `shift`.
ExprPtr window_edge(const ExprPtr& time, std::int64_t slide, std::int64_t start, std::int64_t shift,
                    const Conf& conf) {
  const auto kernel = [=](const Arguments& args) {
    const auto edge = [&](std::int64_t row) {
      const auto micros = args[0].at<std::int64_t>(row);
      const std::int64_t into_window = (micros - start) % slide;
      return micros - (into_window < 0 ? into_window + slide : into_window) + shift;
    };
    return generate_column<std::int64_t>(args.result_type, args.rows, edge).with_nulls_of(args[0]);
  };
  const CallSite site{.name = "window_edge", .arguments = {time}, .conf = conf};
  return site.scalar(time->type, {.kernel = kernel,
                                  .nulls = Nulls::PropagateOrProduce,
                                  .variant = fmt::format("{} {} {}", slide, start, shift)});
}

void check_durations(const CallSite& site, std::int64_t length, std::int64_t slide, std::int64_t start) {
  if (length <= 0 || slide <= 0)
    site.mismatch("VALUE_OUT_OF_RANGE", "The window and slide durations must be positive.");
  if (slide > length)
    site.mismatch(
        "PARAMETER_CONSTRAINT_VIOLATION",
        fmt::format("The `slide_duration`({}L) must be <= the `window_duration`({}L).", slide, length));
  if (start >= slide || start <= -slide)
    site.mismatch(
        "PARAMETER_CONSTRAINT_VIOLATION",
        fmt::format("The `abs(start_time)`({}L) must be < the `slide_duration`({}L).", start, slide));
  if (length / slide > kMostOverlappingWindows)
    not_supported(fmt::format("more than {} overlapping time windows", kMostOverlappingWindows));
}

}  // namespace

ExprPtr bind_time_window(const Exprs& arguments, Scope& scope) {
  if (scope.time_window) {
    if (std::ranges::equal(scope.time_window->first, arguments, same_meaning))
      return scope.time_window->second;
    fail_analysis("",
                  "Multiple time window expressions would result in a cartesian product of rows, so they are "
                  "not supported.");
  }
  const Conf& conf = scope.env.conf;
  CallSite site{.name = "window", .arguments = arguments, .conf = conf};
  site.expect_count(2, 4);
  site.coerce(0, {TypeKind::Timestamp, TypeKind::TimestampNtz});
  const std::int64_t length = duration_micros(site, 1);
  const std::int64_t slide = site.size() > 2 ? duration_micros(site, 2) : length;
  const std::int64_t start = site.size() > 3 ? duration_micros(site, 3) : 0;
  check_durations(site, length, slide, start);

  const ExprPtr& time = site[0];
  const PlanPtr input = filter({call("isnotnull", {time})}, exposing(scope.plan, {time}));
  Exprs projections;
  for (std::int64_t back = 0; back < length; back += slide) {
    const Exprs edges{window_edge(time, slide, start, -back, conf),
                      window_edge(time, slide, start, length - back, conf)};
    projections.push_back(make_struct({"start", "end"}, edges, conf));
    projections = std::move(projections) + input->output();
  }
  ExprPtr window = new_attribute({"window", projections[0]->type, slide != length});
  if (slide == length) {
    scope.plan = project(Exprs{redefined(window, projections[0])} + input->output(), input);
  } else {
    scope.plan = make_plan(Expand{projections, Exprs{window} + input->output()}, {input});
    if (length % slide != 0) scope.plan = filter({call("<", {time, get_field(window, 1)}, conf)}, scope.plan);
  }
  scope.time_window = {arguments, window};
  return window;
}

}  // namespace firedrill::analysis
