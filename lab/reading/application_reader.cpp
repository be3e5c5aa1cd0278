#include <charconv>

#include "lab/reading/record_reader.hpp"

namespace firedrill::lab {
namespace {

// The inverse of failure_text().
sim::TaskFailure saved_failure(std::string_view text, bool killed) {
  using enum sim::TaskFailure::Kind;
  constexpr std::string_view kLost = "ExecutorLostFailure (executor ";
  constexpr std::string_view kReason = ") Reason: ";
  sim::TaskFailure failure{.kind = killed                         ? Killed
                                   : text.contains("FetchFailed") ? FetchFailed
                                                                  : Exception,
                           .message = std::string(text)};
  if (const std::size_t reason = text.find(kReason);
      text.starts_with(kLost) && reason != std::string_view::npos) {
    failure = {.kind = ExecutorLost,
               .message = std::string(text.substr(reason + kReason.size())),
               .counts = text.substr(0, reason).contains("caused by")};
    std::from_chars(text.begin() + kLost.size(), text.end(), failure.executor);
  }
  return failure;
}

sim::TaskRecord saved_task(const JsonValue& json) {
  const std::string_view result = json["result"].view();
  return {
      .id = json["id"].count(),
      .index = json["index"].small(),
      .partition = json["index"].small(),
      .attempt = json["attempt"].small(),
      .executor = json["executor"].small(),
      .speculative = json["speculative"].flag(),
      .start = json["start_ms"].instant(),
      .duration = json["duration_ms"].milliseconds(),
      .failure = json["failure"].maybe(
          [&](const JsonValue& text) { return saved_failure(text.view(), result == "KILLED"); }),
      .metrics = {.gc_time = json["gc_ms"].milliseconds(),
                  .fetch_wait_time = json["fetch_wait_ms"].milliseconds(),
                  .input_records = json["input_records"].count(),
                  .input_bytes = json["input_bytes"].bytes(),
                  .shuffle_read_records = json["shuffle_read_records"].count(),
                  .shuffle_remote_bytes = json["shuffle_read_bytes"].bytes(),
                  .shuffle_write_records = json["shuffle_write_records"].count(),
                  .shuffle_write_bytes = json["shuffle_write_bytes"].bytes(),
                  .output_records = json["output_records"].count(),
                  .output_bytes = json["output_bytes"].bytes(),
                  .spill_memory_bytes = json["spill_memory_bytes"].bytes(),
                  .spill_disk_bytes = json["spill_disk_bytes"].bytes(),
                  .peak_memory_bytes = json["peak_memory_bytes"].bytes()},
      .running = result == "RUNNING",
  };
}

sim::StageRecord saved_stage(const JsonValue& json) {
  return {
      .id = json["id"].small(),
      .attempt = json["attempt"].small(),
      .job = json["job"].small(),
      .name = json["name"].text(),
      .operators = json["operators"].each(&JsonValue::text),
      .parents = json["parents"].each(&JsonValue::small),
      .writes_shuffle = json["writes_shuffle"].flag(),
      .task_count = json["task_count"].small(),
      .start = json["start_ms"].instant(),
      .duration = json["duration_ms"].milliseconds(),
      .failure = json["failure"].maybe(&JsonValue::text),
      .tasks = json["tasks"].each(saved_task),
      .hot_key = json["hot_key"].maybe([](const JsonValue& key) {
        return HotKey{key["columns"].text(), key["value"].text(), key["rows"].count(),
                      key["shuffle_rows"].count()};
      }),
  };
}

sim::SparkJobRecord saved_job(const JsonValue& json) {
  return {
      .id = json["id"].small(),
      .name = json["name"].text(),
      .description = json["description"].text(),
      .query = json["query"].maybe(&JsonValue::small),
      .stages = json["stages"].each([](const JsonValue& stage) {
        return sim::PlannedStage{stage["id"].small(), stage["task_count"].small(),
                                 stage["parents"].each(&JsonValue::small)};
      }),
      .start = json["start_ms"].instant(),
      .duration = json["duration_ms"].milliseconds(),
      .failure = json["failure"].maybe(&JsonValue::text),
  };
}

PlanNode saved_tree(const JsonValue& nodes) {
  constexpr std::size_t kDeepest = 2000;
  PlanNode holder;
  std::vector<PlanNode*> path{&holder};
  for (const JsonValue& node : nodes.items()) {
    const auto depth = static_cast<std::size_t>(node["depth"].small());
    if (depth >= std::min(path.size(), kDeepest))
      node["depth"].reject("at most one more than that of the node before");
    path.resize(depth + 1);
    path.back()->children.push_back({.name = node["name"].text(),
                                     .text = node["text"].text(),
                                     .rows = node["rows"].maybe(&JsonValue::count)});
    path.push_back(&path.back()->children.back());
  }
  return holder.children.empty() ? PlanNode{} : std::move(holder.children.front());
}

sim::QueryRecord saved_query(const JsonValue& json) {
  sim::QueryRecord query{.id = json["id"].small(),
                         .root = json["root"].small(),
                         .description = json["description"].text(),
                         .start = json["start_ms"].instant(),
                         .duration = json["duration_ms"].milliseconds(),
                         .failure = json["failure"].maybe(&JsonValue::text)};
  if (json["initial_plan"])
    query.plans.push_back({query.start, {json["initial_plan"].text(), saved_tree(json["initial_nodes"])}});
  query.plans.push_back({json["planned_ms"].instant(), {json["plan"].text(), saved_tree(json["nodes"])}});
  return query;
}

sim::ExecutorRecord saved_executor(const JsonValue& json) {
  return {.id = json["id"].small(),
          .node = json["node"].small(),
          .host = json["host"].text(),
          .cores = json["cores"].small(),
          .heap = json["heap_bytes"].bytes(),
          .unified_memory = json["unified_memory_bytes"].bytes(),
          .added = json["added_ms"].instant(),
          .removed = json["removed_ms"].maybe(&JsonValue::instant),
          .removal_reason = json["removal_reason"].text()};
}

sim::CallRecord saved_call(const JsonValue& json) {
  return {{.name = json["name"].text(),
           .file = json["file"].text(),
           .line = json["line"].small(),
           .top_line = json["top_line"].small()},
          json["times"].count(),
          json["jobs"].each(&JsonValue::small),
          json["ran_command"].flag()};
}

// Those who read a record follow its indexes without looking.
void check_indexes(const sim::ApplicationRecord& application) {
  const auto check = [](int index, const auto& list, const char* what) {
    if (index >= std::ssize(list)) throw JsonProblem(std::string(what) + " that the attempt does not list");
  };
  for (const sim::SparkJobRecord& job : application.jobs)
    check(job.query.value_or(-1), application.queries, "a job names a query");
  for (const sim::CallRecord& call : application.calls) {
    for (const int job : call.jobs) check(job, application.jobs, "a call names a job");
  }
  for (const sim::StageRecord& stage : application.stages) {
    check(stage.job, application.jobs, "a stage names a job");
    for (const sim::TaskRecord& task : stage.tasks)
      check(task.executor, application.executors, "a task names an executor");
  }
}

}  // namespace

std::map<std::string, std::string> read_pairs(const JsonValue& pairs) {
  std::map<std::string, std::string> all;
  for (const JsonValue& pair : pairs.items()) all[pair["name"].text()] = pair["value"].text();
  return all;
}

sim::ApplicationRecord read_application(const JsonValue& attempt) {
  const JsonValue own = attempt["application"];
  sim::ApplicationRecord application{
      .id = own["id"].text(),
      .name = own["name"].text(),
      .local = own["local"].flag(),
      .settings = read_pairs(own["settings"]) | std::ranges::to<Conf::Entries>(),
      .start = own["start_ms"].instant(),
      .duration = own["duration_ms"].milliseconds(),
      .executors = attempt["executors"].each(saved_executor),
      .jobs = attempt["jobs"].each(saved_job),
      .queries = attempt["queries"].each(saved_query),
      .stages = attempt["stages"].each(saved_stage),
      .calls = attempt["calls"].each(saved_call),
  };
  check_indexes(application);
  return application;
}

}  // namespace firedrill::lab
