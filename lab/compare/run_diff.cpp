#include "lab/compare/run_diff.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include "lab/compare/lines.hpp"
#include "lab/compare/plan_lines.hpp"

namespace firedrill::lab {
namespace {

using Unit = sim::Metric::Unit;

// Stages are paired only with those this near to their own place, so that long runs take linear time.
constexpr std::ptrdiff_t kFarthestPair = 50;

const sim::Metric& metric_named(std::string_view name) {
  return *std::ranges::find(sim::task_metrics(), name, &sim::Metric::name);
}

struct StageView {
  const sim::StageRecord* first = nullptr;
  std::vector<Figure> figures;  // With their values in `after`.

  [[nodiscard]] std::int64_t value(std::string_view name) const {
    return std::ranges::find(figures, name, &Figure::name)->after;
  }
};

StageView view_of(const std::vector<const sim::StageRecord*>& attempts) {
  sim::StageRecord whole;
  for (const sim::StageRecord* attempt : attempts) {
    whole.duration += attempt->duration;
    std::ranges::copy(attempt->tasks, std::back_inserter(whole.tasks));
  }
  StageView view{attempts.front()};
  const auto add = [&](std::string name, Unit unit, std::int64_t value) {
    view.figures.push_back({std::move(name), unit, 0, value});
  };
  add("elapsed_ms", Unit::Milliseconds, sim::whole_ms(whole.duration));
  add("tasks", Unit::Records, attempts.front()->task_count);
  add("attempts", Unit::Records, std::ssize(attempts));
  add("failed_tasks", Unit::Records,
      std::ranges::count_if(whole.tasks, [](const auto& task) { return task.failure.has_value(); }));
  for (const std::string name :
       {"input_records", "input_bytes", "shuffle_read_bytes", "shuffle_write_records", "shuffle_write_bytes",
        "spill_disk_bytes", "output_records"})
    add(name, metric_named(name).unit, sim::summarize(whole, metric_named(name)).total);
  for (const std::string name : {"duration_ms", "shuffle_read_bytes"})
    add(name + ".max", metric_named(name).unit, sim::summarize(whole, metric_named(name)).max);
  return view;
}

std::vector<StageView> stage_views(const sim::ApplicationRecord& application) {
  std::map<int, std::vector<const sim::StageRecord*>> attempts;
  for (const sim::StageRecord& stage : application.stages) attempts[stage.id].push_back(&stage);
  return {std::from_range, attempts | std::views::values | std::views::transform(view_of)};
}

// Ids shift with the plan, and a real log names stages otherwise, so this goes mostly by what they move.
double likeness(const StageView& a, const StageView& b) {
  double score = a.first->name == b.first->name ? 1 : 0;
  for (const std::string_view name :
       {"input_records", "shuffle_read_bytes", "shuffle_write_records", "output_records"}) {
    const auto [low, high] = std::minmax({a.value(name), b.value(name)});
    score += high == 0 ? 0.25 : low == 0 ? -1 : 1 + 2 * static_cast<double>(low) / static_cast<double>(high);
  }
  const auto shared = std::ranges::count_if(
      a.first->operators, [&](const auto& name) { return std::ranges::contains(b.first->operators, name); });
  return score + static_cast<double>(shared) /
                     static_cast<double>(
                         std::max({a.first->operators.size(), b.first->operators.size(), std::size_t{1}}));
}

StageDiff diff_stages(const StageView* before, const StageView* after) {
  const StageView& either = after != nullptr ? *after : *before;
  StageDiff diff{.name = either.first->name};
  if (before != nullptr) diff.before = before->first->id;
  if (after != nullptr) diff.after = after->first->id;
  for (Figure figure : either.figures) {
    figure.before = before != nullptr ? before->value(figure.name) : 0;
    if (after == nullptr) figure.after = 0;
    const bool goes_without_saying = figure.name == "attempts" && figure.before + figure.after == 1;
    if (figure.before != figure.after && !goes_without_saying) diff.figures.push_back(std::move(figure));
  }
  return diff;
}

// The most alike first, and of those the nearest.
std::vector<StageDiff> align_stages(const std::vector<StageView>& before,
                                    const std::vector<StageView>& after) {
  std::vector<std::tuple<double, std::ptrdiff_t, std::ptrdiff_t, std::ptrdiff_t>> candidates;
  for (std::ptrdiff_t old_at = 0; old_at < std::ssize(before); ++old_at) {
    const std::ptrdiff_t place = old_at * std::ssize(after) / std::ssize(before);
    for (auto new_at = std::max<std::ptrdiff_t>(place - kFarthestPair, 0);
         new_at < std::min(place + kFarthestPair, std::ssize(after)); ++new_at) {
      if (const double score = likeness(before[old_at], after[new_at]); score >= 1)
        candidates.emplace_back(-score, std::abs(new_at - place), old_at, new_at);
    }
  }
  std::ranges::sort(candidates);
  std::vector<const StageView*> partners(before.size());
  std::set<std::ptrdiff_t> taken;
  for (const auto& [score, distance, old_at, new_at] : candidates) {
    if (partners[old_at] == nullptr && taken.insert(new_at).second) partners[old_at] = &after[new_at];
  }
  std::vector<StageDiff> stages;
  stages.reserve(before.size());
  for (std::size_t at = 0; at < before.size(); ++at) stages.push_back(diff_stages(&before[at], partners[at]));
  for (std::ptrdiff_t at = 0; at < std::ssize(after); ++at) {
    if (!taken.contains(at)) stages.push_back(diff_stages(nullptr, &after[at]));
  }
  return stages;
}

std::vector<std::string> final_plan_lines(const sim::ApplicationRecord& application) {
  std::vector<std::string> lines;
  for (const sim::QueryRecord& query : application.queries) {
    if (!query.plans.empty())
      std::ranges::move(plan_lines(query.plans.back().description.root), std::back_inserter(lines));
  }
  return lines;
}

std::vector<std::string> setting_lines(const sim::ApplicationRecord& application) {
  std::vector<std::string> lines;
  for (const auto& [key, value] : application.settings) {
    if (Conf::is_modelled(key) && !key.starts_with("spark.app."))
      lines.push_back(fmt::format("{} = {}", key, value));
  }
  return lines;
}

TaskDiff diff_tasks(const sim::JobTaskRecord* before, const sim::JobTaskRecord* after) {
  const sim::AttemptRecord none;
  const auto last_attempt = [&](const sim::JobTaskRecord* task) -> const sim::AttemptRecord& {
    return task == nullptr || task->attempts.empty() ? none : task->attempts.back();
  };
  const auto result_of = [&](const sim::JobTaskRecord* task) -> std::string {
    if (task == nullptr) return "";
    const auto& error = last_attempt(task).error;
    return std::string(sim::result_name(task->result)) + (error ? fmt::format(" ({})", error->type) : "");
  };
  const auto attempts_of = [](const sim::JobTaskRecord* task) {
    return task == nullptr ? 0 : std::ssize(task->attempts);
  };
  const sim::AttemptRecord& a = last_attempt(before);
  const sim::AttemptRecord& b = last_attempt(after);
  TaskDiff diff{
      .key = (after != nullptr ? after : before)->task_key,
      .result_before = result_of(before),
      .result_after = result_of(after),
      // An event log holds no output.
      .output_differs = !a.stdout_text.empty() && !b.stdout_text.empty() && a.stdout_text != b.stdout_text,
      .figures = {{"duration_ms", Unit::Milliseconds, sim::whole_ms(a.duration), sim::whole_ms(b.duration)},
                  {"setup_ms", Unit::Milliseconds, sim::whole_ms(a.setup), sim::whole_ms(b.setup)},
                  {"attempts", Unit::Records, attempts_of(before), attempts_of(after)},
                  {"executors", Unit::Records,
                   std::ranges::count_if(a.application.executors, &sim::ExecutorRecord::cores),
                   std::ranges::count_if(b.application.executors, &sim::ExecutorRecord::cores)}},
      .settings = line_changes(setting_lines(a.application), setting_lines(b.application)),
      .plan = line_changes(final_plan_lines(a.application), final_plan_lines(b.application)),
      .stages = align_stages(stage_views(a.application), stage_views(b.application))};
  std::erase_if(diff.figures, [](const Figure& figure) { return figure.before == figure.after; });
  return diff;
}

}  // namespace

bool TaskDiff::differs() const {
  return result_before != result_after || output_differs || !figures.empty() || !settings.empty() ||
         !plan.empty() ||
         std::ranges::any_of(stages, [](const StageDiff& stage) { return !stage.figures.empty(); });
}

std::vector<TaskDiff> diff_runs(const sim::RunRecord& before, const sim::RunRecord& after) {
  if (before.tasks.size() == 1 && after.tasks.size() == 1)
    return {diff_tasks(before.tasks.data(), after.tasks.data())};
  std::vector<TaskDiff> tasks;
  tasks.reserve(before.tasks.size());
  for (const sim::JobTaskRecord& task : before.tasks)
    tasks.push_back(diff_tasks(&task, after.find(task.task_key)));
  for (const sim::JobTaskRecord& task : after.tasks) {
    if (before.find(task.task_key) == nullptr) tasks.push_back(diff_tasks(nullptr, &task));
  }
  return tasks;
}

std::int64_t run_total(const sim::RunRecord& run, std::string_view metric) {
  std::int64_t total = 0;
  for (const sim::JobTaskRecord& task : run.tasks) {
    for (const sim::AttemptRecord& attempt : task.attempts) {
      for (const sim::StageRecord& stage : attempt.application.stages)
        total += sim::summarize(stage, metric_named(metric)).total;
    }
  }
  return total;
}

}  // namespace firedrill::lab
