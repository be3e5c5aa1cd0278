#include "lab/snapshot/snapshot.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <xxhash.h>

#include "engine/base/text.hpp"
#include "engine/values/utf8.hpp"
#include "lab/compare/plan_lines.hpp"
#include "sim/record/summary.hpp"

namespace firedrill::lab {
namespace {

constexpr std::string_view kSectionMark = "== ";
constexpr std::string_view kScenarioHeading = "== scenario";
constexpr std::string_view kVariantHeading = "== variant ";

// What is past a limit is kept as a hash, so that it still cannot change unnoticed.
constexpr std::size_t kMostRuns = 60;
constexpr std::size_t kMostAttempts = 60;  // Of a run.
constexpr std::size_t kMostStages = 30;    // Of an attempt, as are the next two.
constexpr std::size_t kMostPlans = 8;
constexpr std::size_t kMostOutputLines = 25;
constexpr std::size_t kMostPlanLines = 40;
constexpr std::size_t kLongestLine = 160;
constexpr std::size_t kBytesInFull = 100'000;  // Of a section. Once they are used, the rest is brief.

using SnapshotLines = std::vector<std::string>;

std::string hash_field(std::string_view text) {
  return fmt::format("hash {:08x}", XXH3_64bits(text.data(), text.size()) >> 32U);
}
std::string hash_of_lines(std::span<const std::string> lines) {
  return hash_field(fmt::to_string(fmt::join(lines, "\n")));
}

void add_below(SnapshotLines& lines, const SnapshotLines& inner) {
  for (const std::string& line : inner) lines.push_back("  " + line);
}

bool is_readable(const std::string& line) {
  const auto is_control = [](unsigned char letter) { return letter < ' ' && letter != '\t'; };
  return line.size() <= kLongestLine && utf8::is_valid(line) && std::ranges::none_of(line, is_control);
}

// A user's name or an operator's text, on one short line.
std::string one_line(const std::string& text) {
  if (is_readable(text)) return text;
  const auto end =
      std::ranges::find_if(text, [](unsigned char letter) { return letter < ' ' || letter > '~'; });
  return fmt::format("{}... {}", text.substr(0, std::min<std::size_t>(end - text.begin(), kLongestLine - 20)),
                     hash_field(text));
}

SnapshotLines output_lines(std::string_view output) {
  if (output.empty()) return {};
  const SnapshotLines all =
      split(output.ends_with('\n') ? output.substr(0, output.size() - 1) : output, '\n');
  SnapshotLines lines;
  for (const std::string& line : all) {
    if (lines.size() == kMostOutputLines || !is_readable(line)) break;
    lines.push_back(line.empty() ? ">" : "> " + line);
  }
  if (lines.size() < all.size())
    lines.push_back(fmt::format("output: lines {}, {}", all.size(), hash_field(output)));
  return lines;
}

// Counts and sizes come before times, which follow from them: the first difference is then the nearest to a
// cause.
std::vector<sim::Metric> metrics_by_cause() {
  std::vector<sim::Metric> metrics(std::from_range, sim::task_metrics());
  std::ranges::stable_partition(
      metrics, [](const sim::Metric& each) { return each.unit != sim::Metric::Unit::Milliseconds; });
  return metrics;
}

SnapshotLines stage_lines(const sim::StageRecord& stage) {
  const auto failed =
      std::ranges::count_if(stage.tasks, [](const auto& task) { return task.failure.has_value(); });
  SnapshotLines lines{fmt::format("stage {}.{}: {}, tasks {}{}", stage.id, stage.attempt,
                                  one_line(stage.name), stage.task_count,
                                  failed == 0 ? "" : fmt::format(", failed_or_killed {}", failed))};
  std::vector<std::int64_t> exact;
  for (const sim::Metric& metric : metrics_by_cause()) {
    std::ranges::transform(stage.tasks, std::back_inserter(exact), metric.of);
    const sim::Summary summary = sim::summarize(stage, metric);
    if (summary.max == 0) continue;
    if (stage.task_count == 1) {
      lines[0] += fmt::format(", {} {}", metric.name, summary.max);
    } else {
      lines.push_back(fmt::format("  {}: total {}, median {}, max {}", metric.name, summary.total,
                                  summary.median, summary.max));
    }
  }
  const std::string elapsed = fmt::format("elapsed_ms {}", sim::whole_ms(stage.duration));
  if (stage.task_count == 1 && failed == 0) {
    lines[0] += ", " + elapsed;
  } else {
    lines.push_back(
        fmt::format("  all tasks: {}, {}", elapsed, hash_field(fmt::to_string(fmt::join(exact, " ")))));
  }
  return lines;
}

SnapshotLines query_lines(const sim::ApplicationRecord& application) {
  SnapshotLines lines;
  SnapshotLines rest;
  std::set<SnapshotLines> seen;
  for (const sim::QueryRecord& query : application.queries) {
    if (query.plans.empty()) continue;
    const SnapshotLines plan = plan_lines(query.plans.back().description.root);
    if (plan.size() < 2 || !seen.insert(plan).second) continue;
    SnapshotLines& target = seen.size() <= kMostPlans ? lines : rest;
    target.push_back(fmt::format("plan {}: {}", query.id, one_line(query.description)));
    const std::size_t shown = std::min(plan.size(), kMostPlanLines);
    for (std::size_t at = 0; at < shown; ++at) target.push_back("  | " + one_line(plan[at]));
    if (shown < plan.size())
      target.push_back(
          fmt::format("  more operators: count {}, {}", plan.size() - shown, hash_of_lines(plan)));
  }
  if (!rest.empty())
    lines.push_back(fmt::format("more plans: count {}, {}", seen.size() - kMostPlans, hash_of_lines(rest)));
  return lines;
}

SnapshotLines attempt_details(const sim::AttemptRecord& attempt) {
  SnapshotLines lines = output_lines(attempt.stdout_text);
  std::ranges::move(query_lines(attempt.application), std::back_inserter(lines));
  SnapshotLines rest;
  const std::vector<sim::StageRecord>& stages = attempt.application.stages;
  for (std::size_t at = 0; at < stages.size(); ++at)
    std::ranges::move(stage_lines(stages[at]), std::back_inserter(at < kMostStages ? lines : rest));
  if (!rest.empty())
    lines.push_back(
        fmt::format("more stages: count {}, {}", stages.size() - kMostStages, hash_of_lines(rest)));
  return lines;
}

// Stands in for the stages of what is kept brief.
class StageTotals {
 public:
  void add(const sim::AttemptRecord& attempt) {
    constexpr auto kKept = std::to_array<std::string_view>(
        {"input_records", "shuffle_write_bytes", "spill_disk_bytes", "output_records"});
    for (const sim::Metric& metric : sim::task_metrics()) {
      if (!std::ranges::contains(kKept, metric.name)) continue;
      for (const sim::StageRecord& stage : attempt.application.stages)
        totals_[metric.name] += sim::summarize(stage, metric).total;
    }
  }
  [[nodiscard]] std::string fields(const SnapshotLines& hidden) const {
    std::string text;
    for (const auto& [name, total] : totals_) {
      if (total > 0) text += fmt::format(", {} {}", name, total);
    }
    return hidden.empty() ? text : fmt::format("{}, {}", text, hash_of_lines(hidden));
  }

 private:
  std::map<std::string_view, std::int64_t> totals_;
};

std::string attempt_heading(const sim::JobTaskRecord& task, std::size_t at) {
  const sim::AttemptRecord& attempt = task.attempts[at];
  std::string text = fmt::format("task {}{}: result {}, duration_ms {}", one_line(task.task_key),
                                 at == 0 ? "" : fmt::format(" attempt {}", at),
                                 sim::result_name(attempt.result), sim::whole_ms(attempt.duration));
  if (const auto& error = attempt.error) {
    text += fmt::format(", error {}{}", one_line(error->type),
                        error->condition.empty() ? "" : fmt::format("[{}]", one_line(error->condition)));
    if (error->line > 0) text += fmt::format(", at {}:{}", one_line(error->file), error->line);
  }
  return text;
}

// A task's first and last attempts are in full.
SnapshotLines task_lines(const sim::RunRecord& run, std::size_t room) {
  SnapshotLines lines;
  SnapshotLines rest;
  std::size_t attempts = 0;
  for (const sim::JobTaskRecord& task : run.tasks) {
    if (task.attempts.empty())
      (++attempts <= kMostAttempts ? lines : rest)
          .push_back(
              fmt::format("task {}: result {}", one_line(task.task_key), sim::result_name(task.result)));
    for (std::size_t at = 0; at < task.attempts.size(); ++at) {
      SnapshotLines& target = ++attempts <= kMostAttempts ? lines : rest;
      const SnapshotLines details = attempt_details(task.attempts[at]);
      target.push_back(attempt_heading(task, at));
      if (room > 0 && (at == 0 || at + 1 == task.attempts.size())) {
        add_below(target, details);
        for (const std::string& line : details) room -= std::min(room, line.size());
      } else {
        StageTotals totals;
        totals.add(task.attempts[at]);
        target.back() += totals.fields(details);
      }
    }
  }
  if (!rest.empty())
    lines.push_back(
        fmt::format("more attempts: count {}, {}", attempts - kMostAttempts, hash_of_lines(rest)));
  return lines;
}

// A job's last run is in full, and so is each that is its first with some result. Others get a line.
SnapshotLines run_lines(const sim::Record& record) {
  std::map<std::string, const sim::RunRecord*> last_of_job;
  for (const sim::RunRecord& run : record.runs) last_of_job[run.job] = &run;
  std::set<std::pair<std::string, sim::Result>> seen;
  SnapshotLines lines;
  SnapshotLines rest;
  std::size_t room = kBytesInFull;
  for (const auto& [index, run] : std::views::enumerate(record.runs)) {
    const bool in_full =
        (seen.emplace(run.job, run.result).second || last_of_job[run.job] == &run) && room > 0;
    SnapshotLines& target = in_full || std::cmp_less(index, kMostRuns) ? lines : rest;
    target.push_back(fmt::format("run {} of {}: result {}, start_ms {}, duration_ms {}", index + 1,
                                 one_line(run.job), sim::result_name(run.result), sim::whole_ms(run.start),
                                 sim::whole_ms(run.duration)));
    const SnapshotLines tasks = task_lines(run, in_full ? room : 0);
    if (in_full) {
      add_below(target, tasks);
      for (const std::string& line : tasks) room -= std::min(room, line.size());
      continue;
    }
    StageTotals totals;
    for (const sim::JobTaskRecord& task : run.tasks) {
      for (const sim::AttemptRecord& attempt : task.attempts) totals.add(attempt);
    }
    target.back() += totals.fields(tasks);
  }
  if (!rest.empty())
    lines.push_back(fmt::format("more runs: count {}, {}", rest.size(), hash_of_lines(rest)));
  return lines;
}

}  // namespace

std::filesystem::path snapshot_file_of(const std::filesystem::path& scenario) {
  return std::filesystem::path(scenario).replace_extension(".snap");
}

std::string snapshot_section(std::string_view variant, const sim::Record& record,
                             const std::map<std::string, Fingerprint>& written) {
  constexpr std::size_t kMostFolders = 20;
  SnapshotLines lines = run_lines(record);
  SnapshotLines rest;
  for (std::size_t at = 0; const auto& [folder, print] : written) {
    (at++ < kMostFolders ? lines : rest)
        .push_back(
            fmt::format("wrote {}: rows {}, hash {:08x}", one_line(folder), print.rows, print.hash >> 32U));
  }
  if (!rest.empty())
    lines.push_back(fmt::format("wrote more: count {}, {}", rest.size(), hash_of_lines(rest)));
  std::vector<std::string> causes;
  for (const sim::Finding& finding : record.findings) {
    if (!std::ranges::contains(causes, finding.cause)) causes.push_back(finding.cause);
  }
  if (!causes.empty()) lines.push_back(fmt::format("findings: {}", fmt::join(causes, ", ")));
  lines.insert(lines.begin(),
               fmt::format("{}{}", variant.empty() ? kScenarioHeading : kVariantHeading, variant));
  return fmt::format("{}\n", fmt::join(lines, "\n"));
}

std::map<std::string, std::string> snapshot_sections(std::string_view text) {
  std::map<std::string, std::string> sections;
  std::string variant;
  for (const std::string& line : split(text, '\n')) {
    if (line.starts_with(kSectionMark))
      variant = line.starts_with(kVariantHeading) ? line.substr(kVariantHeading.size()) : "";
    if (!line.empty()) sections[variant] += line + '\n';
  }
  return sections;
}

}  // namespace firedrill::lab
