#include "lab/snapshot.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <xxhash.h>

#include "engine/base/text.hpp"
#include "engine/values/utf8.hpp"
#include "sim/record/summary.hpp"

namespace firedrill::lab {
namespace {

constexpr std::string_view kSectionMark = "== ";
constexpr std::string_view kScenarioHeading = "== scenario";
constexpr std::string_view kVariantHeading = "== variant ";

// Stands in for what is too long to read.
std::string hash_text(std::string_view text) {
  return fmt::format("hash {:016x}", XXH3_64bits(text.data(), text.size()));
}

std::string output_lines(std::string_view output) {
  constexpr std::size_t kMostLines = 25;
  constexpr std::size_t kLongestLine = 200;
  if (output.empty()) return {};
  const std::vector<std::string> lines =
      split(output.ends_with('\n') ? output.substr(0, output.size() - 1) : output, '\n');
  std::string text;
  std::size_t shown = 0;
  for (; shown < std::min(lines.size(), kMostLines); ++shown) {
    const std::string& line = lines[shown];
    const auto is_control = [](unsigned char letter) { return letter < ' ' && letter != '\t'; };
    if (line.size() > kLongestLine || !utf8::is_valid(line) || std::ranges::any_of(line, is_control)) break;
    text += line.empty() ? ">\n" : fmt::format("> {}\n", line);
  }
  if (shown == lines.size()) return text;
  return text + fmt::format("output of {} lines in all, {}\n", lines.size(), hash_text(output));
}

std::string stage_lines(const sim::StageRecord& stage) {
  constexpr auto kKept =
      std::to_array<std::string_view>({"duration_ms", "input_records", "input_bytes", "shuffle_read_bytes",
                                       "shuffle_write_bytes", "output_records", "spill_disk_bytes"});
  const auto failed = std::ranges::count_if(
      stage.tasks, [](const sim::TaskRecord& task) { return task.failure.has_value(); });
  std::string text = fmt::format("stage {}.{} ({}): {} ms, tasks: {}{}\n", stage.id, stage.attempt,
                                 stage.name, sim::whole_ms(stage.duration), stage.task_count,
                                 failed == 0 ? "" : fmt::format(", {} failed or killed", failed));
  for (const sim::Metric& metric : sim::task_metrics()) {
    if (stage.task_count == 1 || !std::ranges::contains(kKept, metric.name)) continue;
    const sim::Summary summary = sim::summarize(stage, metric);
    if (summary.max == 0) continue;
    text += fmt::format("  {}: median {}, max {}, total {}\n", metric.name, summary.median, summary.max,
                        summary.total);
  }
  return text;
}

std::string attempt_lines(const sim::AttemptRecord& attempt) {
  std::string text = output_lines(attempt.stdout_text);
  if (const auto& error = attempt.error) {
    const std::string condition = error->condition.empty() ? "" : fmt::format(" [{}]", error->condition);
    text += fmt::format("{}{} at {}:{}\n", error->type, condition, error->file, error->line);
  }
  constexpr std::size_t kMostStages = 40;
  const std::vector<sim::StageRecord>& stages = attempt.application.stages;
  std::string rest;
  for (std::size_t at = 0; at < stages.size(); ++at)
    (at < kMostStages ? text : rest) += stage_lines(stages[at]);
  return rest.empty() ? text : text + fmt::format("{} stages in all, {}\n", stages.size(), hash_text(rest));
}

}  // namespace

std::filesystem::path snapshot_file_of(const std::filesystem::path& scenario) {
  return std::filesystem::path(scenario).replace_extension(".snap");
}

std::string snapshot_section(std::string_view variant, const sim::Record& record) {
  std::string text = fmt::format("{}{}\n", variant.empty() ? kScenarioHeading : kVariantHeading, variant);
  for (const sim::RunRecord& run : record.runs) {
    text += fmt::format("{}: {} after {} ms\n", run.job, sim::result_name(run.result),
                        sim::whole_ms(run.duration));
    for (const sim::JobTaskRecord& task : run.tasks) {
      for (const sim::AttemptRecord& attempt : task.attempts) text += attempt_lines(attempt);
    }
  }
  return text;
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

std::vector<std::string> snapshot_changes(std::string_view stored, std::string_view actual) {
  // Lines are compared by position, which suits figures that move. An added stage shifts what follows it.
  const std::vector<std::string> before = split(stored, '\n');
  const std::vector<std::string> after = split(actual, '\n');
  std::vector<std::string> changes;
  for (std::size_t at = 0; at < std::max(before.size(), after.size()); ++at) {
    const std::string old_line = at < before.size() ? before[at] : "";
    const std::string new_line = at < after.size() ? after[at] : "";
    if (old_line == new_line) continue;
    if (!old_line.empty()) changes.push_back("- " + old_line);
    if (!new_line.empty()) changes.push_back("+ " + new_line);
  }
  return changes;
}

}  // namespace firedrill::lab
