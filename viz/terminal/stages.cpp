#include "viz/terminal/stages.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/base/text.hpp"
#include "viz/terminal/text.hpp"

namespace firedrill::viz {
namespace {

constexpr std::size_t kMostStages = 12;
constexpr std::size_t kMostFailureReasons = 3;

// "shuffle_read_bytes" becomes "shuffle read"; the values carry the unit.
std::string metric_label(std::string_view name) {
  for (const std::string_view unit : {"_ms", "_bytes"}) {
    if (name.ends_with(unit)) name.remove_suffix(unit.size());
  }
  std::string label(name);
  std::ranges::replace(label, '_', ' ');
  return label;
}

std::string metrics_table(const sim::StageRecord& stage) {
  std::vector<TextRow> rows{{"", "min", "p25", "median", "p75", "max", "total"}};
  for (const sim::Metric& metric : sim::task_metrics()) {
    const auto [min, p25, median, p75, max, total] = sim::summarize(stage, metric);
    if (max == 0) continue;
    TextRow& row = rows.emplace_back(TextRow{metric_label(metric.name)});
    for (const std::int64_t value : {min, p25, median, p75, max, total})
      row.push_back(metric_text(value, metric.unit));
  }
  return rows.size() == 1 ? "" : table_text(rows, "lrrrrrr");
}

// With one task, all five quantiles are the same.
std::string metrics_line(const sim::StageRecord& stage) {
  std::vector<std::string> parts;
  for (const sim::Metric& metric : sim::task_metrics()) {
    const std::int64_t value = sim::summarize(stage, metric).max;
    if (value != 0)
      parts.push_back(fmt::format("{} {}", metric_label(metric.name), metric_text(value, metric.unit)));
  }
  return wrapped(fmt::format("{}", fmt::join(parts, ", ")), kPageWidth - 4);
}

std::string task_outcomes(const sim::StageRecord& stage) {
  const auto count = [&](std::string_view result) {
    return std::ranges::count_if(
        stage.tasks, [&](const sim::TaskRecord& task) { return sim::result_name(task) == result; });
  };
  if (count("SUCCESS") == stage.task_count && std::ssize(stage.tasks) == stage.task_count)
    return counted(stage.task_count, "task");
  std::string text =
      fmt::format("{} of {} succeeded", count_text(count("SUCCESS")), counted(stage.task_count, "task"));
  if (count("FAILED") > 0) text += fmt::format(", {} failed", counted(count("FAILED"), "attempt"));
  if (count("KILLED") > 0) text += fmt::format(", {} killed", count_text(count("KILLED")));
  return text;
}

std::string failure_reasons(const sim::StageRecord& stage) {
  std::vector<std::string> reasons;
  std::string text;
  for (const sim::TaskRecord& task : stage.tasks) {
    if (sim::result_name(task) != "FAILED" || reasons.size() == kMostFailureReasons) continue;
    const std::string reason = split(sim::failure_text(*task.failure), '\n').front();
    if (std::ranges::contains(reasons, task.failure->message)) continue;
    reasons.push_back(task.failure->message);
    text += wrapped(fmt::format("task {} failed on executor {}: {}", task.index, task.executor, reason),
                    kPageWidth - 4);
  }
  return text;
}

std::string stage_text(const sim::StageRecord& stage, bool is_slowest) {
  std::string text = fmt::format("Stage {}{} of job {}, {}: {}, {}{}\n", stage.id,
                                 stage.attempt == 0 ? "" : fmt::format(" (retry {})", stage.attempt),
                                 stage.job, stage.name, duration_text(sim::whole_ms(stage.duration)),
                                 task_outcomes(stage), is_slowest ? "  <- slowest" : "");
  const std::string operators = wrapped(fmt::format("{}", fmt::join(stage.operators, " > ")), kPageWidth - 4);
  return text + indented(operators + (stage.task_count == 1 ? metrics_line(stage) : metrics_table(stage)) +
                             failure_reasons(stage),
                         2);
}

}  // namespace

std::string stages_text(const sim::ApplicationRecord& application) {
  const std::vector<sim::StageRecord>& stages = application.stages;
  if (stages.empty()) return {};
  const sim::StageRecord* slowest = &*std::ranges::max_element(stages, {}, &sim::StageRecord::duration);

  std::vector<const sim::StageRecord*> shown;
  shown.reserve(stages.size());
  for (const sim::StageRecord& stage : stages) shown.push_back(&stage);
  std::ranges::stable_sort(shown, std::greater{}, [&](const sim::StageRecord* stage) {
    return std::tuple(stage == slowest, stage->failure.has_value(), stage->duration);
  });
  shown.resize(std::min(shown.size(), kMostStages));
  std::ranges::sort(shown);

  std::vector<std::string> parts;
  parts.reserve(shown.size() + 1);
  for (const sim::StageRecord* stage : shown)
    parts.push_back(stage_text(*stage, stage == slowest && stages.size() > 1));
  if (shown.size() < stages.size()) {
    parts.push_back(fmt::format("Left out: {}; --json has them all.\n",
                                counted(std::ssize(stages) - std::ssize(shown), "shorter stage")));
  }
  return fmt::format("{}", fmt::join(parts, "\n"));
}

}  // namespace firedrill::viz
