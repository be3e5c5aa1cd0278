#include "viz/terminal/program_lines.hpp"

#include <map>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "viz/terminal/text.hpp"

namespace firedrill::viz {
namespace {

// Of a longer program, only the lines that did something are shown.
constexpr std::size_t kMostPlainLines = 60;

struct LineActivity {
  std::set<int> jobs;
  bool recorded_step = false;
  bool failed = false;
};

std::string jobs_text(const std::set<int>& jobs) {
  const int first = *jobs.begin();
  const int last = *jobs.rbegin();
  if (first == last) return fmt::format("job {}", first);
  if (last - first + 1 == std::ssize(jobs)) return fmt::format("jobs {}-{}", first, last);
  return counted(std::ssize(jobs), "job");
}

std::string activity_text(const LineActivity& activity) {
  if (!activity.jobs.empty())
    return fmt::format("started {}{}", jobs_text(activity.jobs), activity.failed ? ", FAILED" : "");
  if (activity.failed) return "FAILED";
  return activity.recorded_step ? "recorded a step" : "started no job";
}

// Calls that would reach the cluster if they needed to, or that only ask or tell the driver something.
bool only_records(std::string_view call) {
  constexpr auto kOthers = std::to_array<std::string_view>(
      {"collect", "count", "show", "take", "head", "first", "tail", "toPandas", "isEmpty", "explain",
       "printSchema", "set", "get", "unset", "stop", "getOrCreate"});
  return !std::ranges::contains(kOthers, call);
}

}  // namespace

std::string program_lines_text(const sim::Program& program, const sim::AttemptRecord& attempt) {
  std::map<int, LineActivity> activities;
  for (const auto& [call, times, jobs] : attempt.application.calls) {
    LineActivity& activity = activities[call.file == program.file ? call.line : call.top_line];
    activity.jobs.insert(jobs.begin(), jobs.end());
    activity.recorded_step |= only_records(call.name);
  }
  if (attempt.error && attempt.error->file == program.file) activities[attempt.error->line].failed = true;

  const std::vector<std::string> lines = lines_of(program.source);
  std::vector<TextRow> rows;
  for (int number = 1; number <= std::ssize(lines); ++number) {
    const auto activity = activities.find(number);
    const bool is_plain = activity == activities.end();
    if (is_plain && lines.size() > kMostPlainLines) continue;
    rows.push_back(
        {std::to_string(number), is_plain ? "" : activity_text(activity->second), "| " + lines[number - 1]});
  }
  return table_text(rows, "rll");
}

}  // namespace firedrill::viz
