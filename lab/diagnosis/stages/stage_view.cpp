#include "lab/diagnosis/stages/stage_view.hpp"

#include <algorithm>
#include <map>

namespace firedrill::lab {
namespace {

TaskView view_of(const sim::TaskRecord& task) {
  const sim::TaskMetrics& metrics = task.metrics;
  return {.record = &task,
          .finished = !task.running && !task.failure,
          .ms = whole_ms(task.duration),
          .bytes = (metrics.input_bytes + metrics.shuffle_local_bytes + metrics.shuffle_remote_bytes).count(),
          .rows = metrics.input_records + metrics.shuffle_read_records,
          .spilled = metrics.spill_disk_bytes.count()};
}

std::vector<TaskView> task_views(const sim::StageRecord& stage) {
  std::map<int, TaskView> by_index;
  for (const sim::TaskRecord& task : stage.tasks) {
    if (task.failure && task.failure->kind != sim::TaskFailure::Kind::Killed) continue;
    const TaskView view = view_of(task);
    TaskView& kept = by_index.try_emplace(task.index, view).first->second;
    if (std::pair(view.finished, view.ms) > std::pair(kept.finished, kept.ms)) kept = view;
  }
  return by_index | std::views::values | std::ranges::to<std::vector>();
}

}  // namespace

std::int64_t median_of(std::vector<std::int64_t> values) {
  if (values.empty()) return 0;
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

StageView::StageView(const sim::ApplicationRecord& of_application, const sim::StageRecord& of_stage,
                     sim::FindingPlace at)
    : application(&of_application), stage(&of_stage), place(std::move(at)), tasks(task_views(of_stage)) {
  place.stage = stage->id;
  place.stage_attempt = stage->attempt;
  for (const auto metric : {&TaskView::ms, &TaskView::bytes, &TaskView::rows, &TaskView::spilled}) {
    std::vector<std::int64_t> values;
    for (const TaskView& task : tasks) {
      if (task.finished) values.push_back(task.*metric);
      total.*metric += task.*metric;
    }
    median.*metric = median_of(std::move(values));
  }
  for (const TaskView& task : tasks) {
    const sim::TaskMetrics& metrics = task.record->metrics;
    shuffle_read_bytes += (metrics.shuffle_local_bytes + metrics.shuffle_remote_bytes).count();
    shuffle_write_bytes += metrics.shuffle_write_bytes.count();
  }
}

bool StageView::runs(std::initializer_list<std::string_view> operators) const {
  return std::ranges::any_of(stage->operators,
                             [&](const std::string& name) { return mentions(name, operators); });
}

std::string StageView::plan() const {
  if (stage->job >= std::ssize(application->jobs)) return "";
  const std::optional<int> query = application->jobs[stage->job].query;
  return query ? application->queries[*query].plans.back().description.text : "";
}

bool StageView::is_adaptive() const {
  const std::string text = plan();
  return text.empty() ? setting("spark.sql.adaptive.enabled", "true") != "false"
                      : text.contains("AdaptiveSparkPlan");
}

std::string StageView::setting(std::string_view key, std::string_view otherwise) const {
  const auto found = application->settings.find(key);
  return found == application->settings.end() ? std::string(otherwise) : found->second;
}

bool StageView::is_oversized(const TaskView& task) const {
  return task.bytes > 3 * median.bytes || task.rows > 3 * median.rows;
}

std::string hot_key_text(const HotKey& key) {
  return fmt::format("The hot key is {} {} {}: {}, {} of the shuffle.", key.columns,
                     key.value == "NULL" ? "IS" : "=", key.value, counted(key.rows, "row"),
                     percent_text(key.rows, key.shuffle_rows));
}

std::optional<Suspect> worst_stage(Stages stages, std::optional<Suspect> (*rule)(const StageView&)) {
  std::optional<Suspect> worst;
  for (const StageView& stage : stages) {
    std::optional<Suspect> suspect = rule(stage);
    if (suspect && (!worst || suspect->weight > worst->weight)) worst = std::move(suspect);
  }
  return worst;
}

std::vector<Suspect> examine_stages(const JobHistory& history) {
  // A run that was cancelled early says nothing about those before it.
  const auto telling = std::ranges::find_last_if(
      history.runs, [&](int index) { return history.run(index).result != sim::Result::Canceled; });
  const int run = telling.empty() ? history.runs.back() : telling.front();
  std::vector<Suspect> suspects;
  for (const sim::JobTaskRecord& task : history.run(run).tasks) {
    if (task.attempts.empty()) continue;
    const sim::ApplicationRecord& application = task.attempts.back().application;
    const sim::FindingPlace place{
        .run = run, .task = task.task_key, .attempt = static_cast<int>(task.attempts.size()) - 1};
    std::vector<StageView> stages;
    for (const sim::StageRecord& stage : application.stages) {
      StageView view(application, stage, place);
      if (std::ranges::any_of(view.tasks, &TaskView::finished)) stages.push_back(std::move(view));
    }
    const std::size_t known = suspects.size();
    for (const auto rule : {find_data_skew, find_slow_node, find_spill, find_tiny_tasks}) {
      if (auto suspect = rule(stages)) suspects.push_back(std::move(*suspect));
    }
    // Skew and spill come with large shuffles, and say more exactly what to do about them.
    if (suspects.size() > known) continue;
    if (auto suspect = find_heavy_shuffle(stages)) suspects.push_back(std::move(*suspect));
  }
  return suspects;
}

}  // namespace firedrill::lab
