#include <algorithm>
#include <map>
#include <ranges>

#include "sim/record/summary.hpp"
#include "viz/focus.hpp"
#include "viz/html/page_data.hpp"

namespace firedrill::viz {
namespace {

using sim::JsonWriter;

// A column of zeros is left out.
void write_column(JsonWriter& json, std::string_view name, const sim::StageRecord& stage,
                  const auto& value_of) {
  std::vector<std::int64_t> values;
  values.reserve(stage.tasks.size());
  for (const sim::TaskRecord& task : stage.tasks) values.push_back(value_of(task));
  if (std::ranges::any_of(values, [](std::int64_t value) { return value != 0; })) json.field(name, values);
}

void write_task_columns(JsonWriter& json, const sim::StageRecord& stage) {
  using Task = const sim::TaskRecord&;
  // Each distinct outcome is spelled out once, and success is the first.
  using Outcome = std::pair<std::string_view, std::string>;
  std::vector<Outcome> outcomes{{"SUCCESS", ""}};
  std::map<Outcome, std::int64_t> known{{outcomes.front(), 0}};
  const auto outcome_of = [&](Task task) {
    const Outcome outcome{result_name(task), task.failure ? sim::failure_text(*task.failure) : ""};
    const auto [entry, is_new] = known.emplace(outcome, std::ssize(outcomes));
    if (is_new) outcomes.push_back(outcome);
    return entry->second;
  };
  json.object("columns", [&] {
    write_column(json, "index", stage, [](Task task) { return task.index; });
    write_column(json, "attempt", stage, [](Task task) { return task.attempt; });
    write_column(json, "executor", stage, [](Task task) { return task.executor; });
    write_column(json, "speculative", stage, [](Task task) { return task.speculative ? 1 : 0; });
    write_column(json, "launch", stage,
                 [&](Task task) { return sim::whole_ms(task.start) - sim::whole_ms(stage.start); });
    write_column(json, "outcome", stage, outcome_of);
    for (const sim::Metric& metric : sim::task_metrics()) write_column(json, metric.name, stage, metric.of);
  });
  json.objects("outcomes", outcomes, [&](JsonWriter&, const Outcome& outcome) {
    json.field("result", outcome.first).field("reason", outcome.second);
  });
}

void write_stage(JsonWriter& json, const sim::StageRecord& stage, Spoilers spoilers) {
  json.field("id", stage.id)
      .field("label", stage_label(stage))
      .field("job", stage.job)
      .field("name", stage.name);
  json.field("result", stage.running   ? "RUNNING"
                       : stage.failure ? "FAILED"
                                       : "SUCCESS")
      .field("failure", stage.failure);
  json.field("operators", stage.operators).field("parents", stage.parents);
  json.field("taskCount", stage.task_count).field("rows", stage.tasks.size());
  write_page_span(json, stage.start, stage.duration);
  json.object("summary", [&] {
    for (const sim::Metric& metric : sim::task_metrics()) {
      const auto [min, p25, median, p75, max, total] = sim::summarize(stage, metric);
      if (max > 0) json.field(metric.name, std::vector{min, p25, median, p75, max, total});
    }
  });
  if (const auto& hot = stage.hot_key; hot && spoilers == Spoilers::Shown) {
    json.object("hotKey", [&] {
      json.field("columns", hot->columns)
          .field("value", hot->value)
          .field("rows", hot->rows)
          .field("of", hot->shuffle_rows);
    });
  }
  write_task_columns(json, stage);
}

void write_spark_job(JsonWriter& json, const sim::SparkJobRecord& job) {
  json.field("id", job.id)
      .field("name", job.name)
      .field("description", job.description)
      .field("query", job.query);
  json.field("result", job.failure ? "FAILED" : "SUCCESS");
  json.field("planned",
             job.stages | std::views::transform(&sim::PlannedStage::id) | std::ranges::to<std::vector>());
  write_page_span(json, job.start, job.duration);
}

void write_plan_tree(JsonWriter& json, const PlanNode& node) {
  json.field("name", node.name)
      .field("text", node.text)
      .field("rows", node.rows)
      .objects("children", node.children, write_plan_tree);
}

void write_query(JsonWriter& json, const sim::QueryRecord& query) {
  json.field("id", query.id).field("description", query.description).field("failure", query.failure);
  write_page_span(json, query.start, query.duration);
  if (query.plans.empty()) return;
  json.field("text", query.plans.back().description.text);
  json.object("last", [&] { write_plan_tree(json, query.plans.back().description.root); });
  if (query.plans.size() > 1)
    json.object("first", [&] { write_plan_tree(json, query.plans.front().description.root); });
}

void write_executor(JsonWriter& json, const sim::ExecutorRecord& executor) {
  json.field("id", executor.id).field("host", executor.host).field("cores", executor.cores);
  json.field("heap", executor.heap.count()).field("unified", executor.unified_memory.count());
  json.field("added", sim::whole_ms(executor.added)).field("reason", executor.removal_reason);
  json.field("removed", executor.removed.transform([](sim::Instant at) { return sim::whole_ms(at); }));
}

}  // namespace

void write_page_application(JsonWriter& json, const sim::ApplicationRecord& application, Spoilers spoilers) {
  // An event log's executors are padded, so that an id is an index.
  auto executors =
      application.executors | std::views::filter([](const auto& executor) { return executor.cores > 0; });
  json.objects("executors", std::ranges::to<std::vector>(executors), write_executor);
  // A real application's other settings can hold secrets, and a page gets passed around.
  auto settings =
      application.settings | std::views::filter([](const auto& entry) {
        return entry.first.starts_with("spark.sql.") && !entry.first.starts_with("spark.sql.catalog.");
      });
  write_page_pairs(json, "settings", Conf::Entries(settings.begin(), settings.end()));
  json.objects("jobs", application.jobs, write_spark_job)
      .objects("queries", application.queries, write_query);
  json.objects("stages", application.stages,
               [&](JsonWriter&, const auto& stage) { write_stage(json, stage, spoilers); });
}

}  // namespace firedrill::viz
