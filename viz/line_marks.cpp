#include "viz/line_marks.hpp"

#include <algorithm>
#include <array>

#include "engine/values/regex.hpp"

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
  if (std::ranges::any_of(entry.jobs, runs_query) || std::ranges::contains(kActions, entry.call.name))
    return Action;
  return std::ranges::contains(kDriverCalls, entry.call.name) ? Driver : Lazy;
}

// spark.sql() runs a command at once, even one that needs no job.
bool is_sql_command(const sim::CallRecord& entry, const sim::Program& program) {
  static const Regex command(
      R"((?i)^(?:[^\n]*?\bsql\(\s*[fr]?["']+)?\s*(?:alter|cache|copy|create|delete|drop|insert|merge|set|truncate|update|use)\s)");
  if (entry.call.name != "sql" || entry.call.file != program.file) return false;
  std::string_view rest = program.source;
  for (int line = 1; line < entry.call.line; ++line) rest.remove_prefix(rest.find('\n') + 1);
  return Matcher(command).occurs_in(rest);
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
    if (is_sql_command(entry, *attempt.program)) mark.kind = LineMark::Kind::Action;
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
