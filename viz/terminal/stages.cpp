#include "viz/terminal/stages.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "viz/focus.hpp"
#include "viz/terminal/text.hpp"

namespace firedrill::viz {
namespace {

constexpr std::size_t kMostFailureReasons = 3;
constexpr std::size_t kMostSlowTasks = 10;

// "shuffle_read_bytes" becomes "shuffle read"; the values carry the unit.
std::string metric_label(std::string_view name) {
  for (const std::string_view unit : {"_ms", "_bytes"}) {
    if (name.ends_with(unit)) name.remove_suffix(unit.size());
  }
  std::string label(name);
  std::ranges::replace(label, '_', ' ');
  return label;
}

const sim::Metric& metric_called(std::string_view name) {
  return *std::ranges::find(sim::task_metrics(), name, &sim::Metric::name);
}

std::string size_or_blank(std::int64_t bytes) { return bytes == 0 ? "" : size_text(bytes); }

std::int64_t attempts_with(const sim::StageRecord& stage, std::string_view result) {
  return std::ranges::count_if(stage.tasks,
                               [&](const sim::TaskRecord& task) { return sim::result_name(task) == result; });
}

std::string task_outcomes(const sim::StageRecord& stage) {
  std::set<int> done;  // A task whose output was lost succeeds twice.
  for (const sim::TaskRecord& task : stage.tasks) {
    if (sim::result_name(task) == "SUCCESS") done.insert(task.index);
  }
  const std::int64_t succeeded = std::ssize(done);
  if (succeeded == stage.task_count && std::ssize(stage.tasks) == stage.task_count)
    return counted(stage.task_count, "task");
  std::string text =
      fmt::format("{} of {} succeeded", count_text(succeeded), counted(stage.task_count, "task"));
  if (const std::int64_t again = attempts_with(stage, "SUCCESS") - succeeded)
    text += fmt::format(", {} of them again", count_text(again));
  if (const std::int64_t failed = attempts_with(stage, "FAILED"))
    text += fmt::format(", {} failed", counted(failed, "attempt"));
  if (const std::int64_t killed = attempts_with(stage, "KILLED"))
    text += fmt::format(", {} killed", count_text(killed));
  return text;
}

// Pointers to the `most` items with the greatest keys, greatest first.
template <class Item>
std::vector<const Item*> greatest_items(const std::vector<Item>& items, std::size_t most, const auto& key) {
  std::vector<const Item*> chosen;
  chosen.reserve(items.size());
  for (const Item& item : items) chosen.push_back(&item);
  std::ranges::stable_sort(chosen, std::greater{}, [&](const Item* item) { return key(*item); });
  chosen.resize(std::min(chosen.size(), most));
  return chosen;
}

constexpr auto kListedSizes = std::to_array<std::string_view>(
    {"input_bytes", "shuffle_read_bytes", "shuffle_write_bytes", "spill_disk_bytes"});

}  // namespace

std::string stage_list_text(const sim::ApplicationRecord& application, const sim::StageRecord& marked,
                            std::size_t most) {
  auto shown = greatest_items(application.stages, most, [&](const sim::StageRecord& stage) {
    return std::tuple(&stage == &marked, stage.failure.has_value(), stage.duration);
  });
  std::ranges::sort(shown);
  std::vector<TextRow> rows{
      {"stage", "job", "duration", "tasks", "input", "shuffle in", "shuffle out", "spill", "from"}};
  for (const sim::StageRecord* stage : shown) {
    TextRow& row =
        rows.emplace_back(TextRow{fmt::format("{} {}",
                                              stage->failure   ? "✗"
                                              : stage->running ? "…"
                                                               : "✓",
                                              stage_label(*stage)),
                                  std::to_string(stage->job), duration_text(sim::whole_ms(stage->duration)),
                                  count_text(stage->task_count)});
    for (const std::string_view name : kListedSizes)
      row.push_back(size_or_blank(sim::summarize(*stage, metric_called(name)).total));
    row.push_back(stage->name);
  }
  const std::int64_t rest = std::ssize(application.stages) - std::ssize(shown);
  return table_text(rows, "lrrrrrrrl") +
         (rest == 0 ? "" : fmt::format("and {}\n", counted(rest, "shorter stage")));
}

std::string stage_heading(const sim::StageRecord& stage) {
  return fmt::format("Stage {}{}: {}, {}", stage.id,
                     stage.attempt == 0 ? "" : fmt::format(" (retry {})", stage.attempt),
                     duration_text(sim::whole_ms(stage.duration)), task_outcomes(stage));
}

std::string stage_story_text(const sim::StageRecord& stage) {
  std::string text =
      stage.name +
      (stage.operators.empty() ? "\n" : fmt::format(": {}\n", fmt::join(stage.operators, " > ")));
  std::vector<std::string> reasons;
  for (const sim::TaskRecord& task : stage.tasks) {
    if (!task.failure || sim::result_name(task) != "FAILED" || reasons.size() == kMostFailureReasons)
      continue;
    if (std::ranges::contains(reasons, task.failure->message)) continue;
    reasons.push_back(task.failure->message);
    text += fmt::format("- task {} failed on executor {}: {}\n", task.index, task.executor,
                        first_line(sim::failure_text(*task.failure)));
  }
  return text;
}

std::string stage_summary_text(const sim::StageRecord& stage, std::size_t width) {
  std::vector<TextRow> rows{{"", "min", "p25", "median", "p75", "max", "total"}};
  for (const sim::Metric& metric : sim::task_metrics()) {
    const auto [min, p25, median, p75, max, total] = sim::summarize(stage, metric);
    if (max == 0) continue;
    TextRow& row = rows.emplace_back(TextRow{metric_label(metric.name)});
    for (const std::int64_t value : {min, p25, median, p75, max, total})
      row.push_back(metric_text(value, metric.unit));
  }
  if (rows.size() == 1) return {};
  // A narrow screen loses the columns that say least. The median and the maximum always stay.
  for (const std::ptrdiff_t column : {6, 2, 3, 1}) {
    if (columns_of(first_line(table_text(rows, "lrrrrrr"))) <= width) break;
    for (TextRow& row : rows) row.erase(row.begin() + column);
  }
  return table_text(rows, "lrrrrrr");
}

std::string slowest_tasks_text(const sim::StageRecord& stage) {
  std::vector<TextRow> rows{
      {"task", "attempt", "executor", "result", "duration", "input", "shuffle in", "shuffle out", "spill"}};
  for (const sim::TaskRecord* task :
       greatest_items(stage.tasks, kMostSlowTasks, std::mem_fn(&sim::TaskRecord::duration))) {
    TextRow& row = rows.emplace_back(
        TextRow{std::to_string(task->index), std::to_string(task->attempt), std::to_string(task->executor),
                std::string(sim::result_name(*task)), duration_text(sim::whole_ms(task->duration))});
    for (const std::string_view name : kListedSizes)
      row.push_back(size_or_blank(metric_called(name).of(*task)));
  }
  return rows.size() == 1 ? "" : table_text(rows, "rrrlrrrrr");
}

std::string spark_task_text(const sim::StageRecord& stage, int index) {
  std::vector<TextRow> rows{{"", "stage median"}, {"result", ""}, {"executor", ""}};
  for (const sim::Metric& metric : sim::task_metrics())
    rows.push_back(
        {metric_label(metric.name), metric_text(sim::summarize(stage, metric).median, metric.unit)});
  for (const sim::TaskRecord& task : stage.tasks) {
    if (task.index != index) continue;
    auto row = rows.begin();
    (row++)->push_back(fmt::format("attempt {}{}", task.attempt, task.speculative ? " (speculative)" : ""));
    (row++)->emplace_back(sim::result_name(task));
    (row++)->push_back(std::to_string(task.executor));
    for (const sim::Metric& metric : sim::task_metrics())
      (row++)->push_back(metric_text(metric.of(task), metric.unit));
  }
  return table_text(rows, "l" + std::string(rows.front().size(), 'r'));
}

}  // namespace firedrill::viz
