#include "viz/line_marks.hpp"

#include <algorithm>
#include <array>

namespace firedrill::viz {
namespace {

LineMark::Kind kind_of_call(const sim::CallRecord& entry, const sim::ApplicationRecord& application) {
  // These are actions even when the driver can answer without a job.
  constexpr auto kActions =
      std::to_array<std::string_view>({"collect", "count", "show", "take", "head", "first", "tail",
                                       "toPandas", "isEmpty", "save", "saveAsTable", "insertInto"});
  constexpr auto kDriverCalls = std::to_array<std::string_view>(
      {"explain", "printSchema", "set", "get", "unset", "stop", "getOrCreate"});
  const auto runs_query = [&](int job) {
    return job < std::ssize(application.jobs) && application.jobs[job].query.has_value();
  };
  using enum LineMark::Kind;
  if (entry.ran_command || std::ranges::any_of(entry.jobs, runs_query) ||
      std::ranges::contains(kActions, entry.call.name))
    return Action;
  return std::ranges::contains(kDriverCalls, entry.call.name) ? Driver : Lazy;
}

}  // namespace

std::string_view kind_name(LineMark::Kind kind) {
  using enum LineMark::Kind;
  return kind == Action ? "action" : kind == Lazy ? "lazy" : "driver";
}

std::map<int, LineMark> line_marks(const sim::AttemptRecord& attempt) {
  std::map<int, LineMark> marks;
  if (!attempt.program) return marks;
  const std::string& file = attempt.program->file;
  for (const sim::CallRecord& entry : attempt.application.calls) {
    LineMark& mark = marks[entry.call.file == file ? entry.call.line : entry.call.top_line];
    mark.kind = std::max(mark.kind, kind_of_call(entry, attempt.application));
    mark.jobs.insert(entry.jobs.begin(), entry.jobs.end());
  }
  if (const auto& error = attempt.error) {
    if (error->file == file) marks[error->line].failed = true;
    const OriginPtr& origin = error->origin;
    if (origin && origin->file == file && origin->line != error->line) marks[origin->line].culprit = true;
  }
  marks.erase(0);
  return marks;
}

}  // namespace firedrill::viz
