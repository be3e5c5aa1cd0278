#include "lab/reading/event_log_reader.hpp"

#include <algorithm>
#include <charconv>

#include "engine/base/text.hpp"
#include "lab/reading/log_outcome.hpp"
#include "lab/reading/log_tasks.hpp"

namespace firedrill::lab {
namespace {

// The scope of each RDD is a JSON text that names the operator that made it.
std::vector<std::string> operators_of(const JsonValue& stage_info) {
  std::map<std::int64_t, std::string> by_rdd;
  simdjson::dom::parser parser;
  for (const JsonValue& rdd : stage_info["RDD Info"].items()) {
    std::string_view name;
    if (parser.parse(rdd["Scope"].text())["name"].get(name) == simdjson::SUCCESS)
      by_rdd[rdd["RDD ID"].integer()] = trim(name);
  }
  auto names = by_rdd | std::views::values | std::ranges::to<std::vector>();
  names.erase(std::ranges::unique(names).begin(), names.end());
  return names;
}

}  // namespace

void EventLogReader::read(const JsonValue& event) {
  static const std::map<std::string_view, void (EventLogReader::*)(const JsonValue&)> kHandlers{
      {"SparkListenerEnvironmentUpdate", &EventLogReader::on_environment},
      {"SparkListenerApplicationStart", &EventLogReader::on_application_start},
      {"SparkListenerApplicationEnd", &EventLogReader::on_application_end},
      {"SparkListenerExecutorAdded", &EventLogReader::on_executor_added},
      {"SparkListenerExecutorRemoved", &EventLogReader::on_executor_removed},
      {"SparkListenerBlockManagerAdded", &EventLogReader::on_block_manager},
      {"SparkListenerJobStart", &EventLogReader::on_job_start},
      {"SparkListenerJobEnd", &EventLogReader::on_job_end},
      {"SparkListenerStageSubmitted", &EventLogReader::on_stage},
      {"SparkListenerStageCompleted", &EventLogReader::on_stage},
      {"SparkListenerTaskStart", &EventLogReader::on_task_start},
      {"SparkListenerTaskEnd", &EventLogReader::on_task_end},
      {"SparkListenerSQLExecutionStart", &EventLogReader::on_query_start},
      {"SparkListenerSQLAdaptiveExecutionUpdate", &EventLogReader::on_query_update},
      {"SparkListenerDriverAccumUpdates", &EventLogReader::on_query_counts},
      {"SparkListenerSQLExecutionEnd", &EventLogReader::on_query_end},
  };
  const std::string_view name = event.required("Event").view();
  if (const auto handler = kHandlers.find(name.substr(name.rfind('.') + 1)); handler != kHandlers.end())
    (this->*handler->second)(event);
}

sim::Instant EventLogReader::time(const JsonValue& timestamp) {
  if (!timestamp) return now_;
  if (!origin_ms_) origin_ms_ = timestamp.count();
  const sim::Instant at{clamped_milliseconds(timestamp.count() - *origin_ms_)};
  now_ = std::max(now_, at);
  return at;
}

// Spark's own number where it has one, so that findings name the executor that its UI shows.
int EventLogReader::executor(std::string_view name) {
  constexpr int kLargestNumber = 100'000;
  if (const auto known = executors_.find(name); known != executors_.end()) return known->second;
  auto& all = application_.executors;
  int id = -1;
  std::from_chars(name.begin(), name.end(), id);
  if (id < 0 || id > kLargestNumber || (id < std::ssize(all) && all[id].cores > 0))
    id = static_cast<int>(all.size());
  while (std::ssize(all) <= id) all.push_back({.id = static_cast<int>(all.size())});
  all[id] = {.id = id, .node = id, .cores = 1, .added = now_};
  return executors_[std::string(name)] = id;
}

sim::StageRecord& EventLogReader::stage(int id, int attempt) {
  const auto [entry, is_new] = stages_.try_emplace({id, attempt}, application_.stages.size());
  if (is_new) {
    if (application_.jobs.empty()) application_.jobs.push_back({.start = now_});
    application_.stages.push_back(
        {.id = id, .attempt = attempt, .job = job_of_stage_[id], .start = now_, .running = true});
  }
  return application_.stages[entry->second];
}

sim::TaskRecord& EventLogReader::task(const JsonValue& event) {
  const JsonValue info = event.required("Task Info");
  const sim::Instant launch = time(info.required("Launch Time"));
  const auto [entry, is_new] = open_tasks_.try_emplace(info.required("Task ID").integer());
  if (is_new) {
    sim::StageRecord& owner = stage(event.required("Stage ID").small(), event["Stage Attempt ID"].small());
    entry->second = {&owner - application_.stages.data(), owner.tasks.size()};
    const int index = info.required("Index").small();
    owner.task_count = std::max(owner.task_count, index + 1);
    owner.tasks.push_back(
        {.id = entry->first,
         .index = index,
         .partition = info["Partition ID"].integer() > 0 ? info["Partition ID"].small() : index,
         .attempt = info["Attempt"].small(),
         .executor = executor(info.required("Executor ID").view()),
         .speculative = info["Speculative"].flag(),
         .start = launch,
         .running = true});
  }
  return application_.stages[entry->second.first].tasks[entry->second.second];
}

// Only the settings that tune Spark. Others may hold secrets, and a page is made to be shared.
void EventLogReader::on_environment(const JsonValue& event) {
  for (const auto& [key, value] : event["Spark Properties"].fields()) {
    if (Conf::is_modelled(key)) application_.settings[std::string(key)] = value.text();
  }
}

void EventLogReader::on_application_start(const JsonValue& event) {
  application_.name = event["App Name"].text();
  application_.id = event["App ID"].text();
  time(event.required("Timestamp"));
}

void EventLogReader::on_application_end(const JsonValue& event) {
  time(event.required("Timestamp"));
  exit_code_ = event["ExitCode"].integer() == 0 ? 0 : 1;
  ended_ = true;
}

void EventLogReader::on_executor_added(const JsonValue& event) {
  const std::string_view name = event.required("Executor ID").view();
  const sim::Instant at =
      has_begun() ? time(event["Timestamp"]) : now_;  // It may be logged before the start.
  sim::ExecutorRecord& added = application_.executors[executor(name)];
  added.added = at;
  added.host = event["Executor Info"]["Host"].text();
  added.cores = std::max(1, event["Executor Info"]["Total Cores"].small());
  application_.local |= name == "driver";
}

void EventLogReader::on_executor_removed(const JsonValue& event) {
  sim::ExecutorRecord& removed = application_.executors[executor(event.required("Executor ID").view())];
  removed.removed = time(event["Timestamp"]);
  removed.removal_reason = brief_message(event["Removed Reason"].view());
}

void EventLogReader::on_block_manager(const JsonValue& event) {
  const std::string_view name = event["Block Manager ID"]["Executor ID"].view();
  if (name == "driver" && !application_.local) return;
  application_.executors[executor(name)].unified_memory = event["Maximum Memory"].bytes();
}

void EventLogReader::on_job_start(const JsonValue& event) {
  const JsonValue properties = event["Properties"];
  const int index = static_cast<int>(application_.jobs.size());
  sim::SparkJobRecord job{.id = event.required("Job ID").small(),
                          .name = properties["callSite.short"].text(),
                          .description = brief_message(properties["spark.job.description"].view()),
                          .start = time(event["Submission Time"])};
  if (const JsonValue id = properties["spark.sql.execution.id"]; id && open_queries_.contains(id.small()))
    job.query = open_queries_[id.small()];
  for (const JsonValue& info : event["Stage Infos"].items()) {
    job.stages.push_back({info["Stage ID"].small(), info["Number of Tasks"].small(),
                          info["Parent IDs"].each(&JsonValue::small)});
    if (!properties["callSite.short"]) job.name = info["Stage Name"].text();
  }
  for (const int id : event["Stage IDs"].each(&JsonValue::small)) job_of_stage_[id] = index;
  open_jobs_[job.id] = index;
  application_.jobs.push_back(std::move(job));
}

void EventLogReader::on_job_end(const JsonValue& event) {
  const auto open = open_jobs_.extract(event.required("Job ID").small());
  if (open.empty()) return;
  sim::SparkJobRecord& job = application_.jobs[open.mapped()];
  job.duration = std::max(job.start, time(event["Completion Time"])) - job.start;
  const JsonValue result = event["Job Result"];
  if (result["Result"].view() == "JobFailed")
    job.failure = brief_message(result["Exception"]["Message"].view());
}

void EventLogReader::on_stage(const JsonValue& event) {
  const JsonValue info = event.required("Stage Info");
  sim::StageRecord& record = stage(info.required("Stage ID").small(), info["Stage Attempt ID"].small());
  record.name = info["Stage Name"].text();
  record.task_count = std::max(record.task_count, info["Number of Tasks"].small());
  record.parents = info["Parent IDs"].each(&JsonValue::small);
  if (record.operators.empty()) record.operators = operators_of(info);
  if (info["Submission Time"]) record.start = time(info["Submission Time"]);
  if (!event["Event"].view().ends_with("Completed")) return;
  record.duration = std::max(record.start, time(info["Completion Time"])) - record.start;
  record.failure = info["Failure Reason"].maybe(&JsonValue::view).transform(brief_message);
  record.running = false;
  record.tasks.shrink_to_fit();
}

void EventLogReader::on_task_start(const JsonValue& event) { task(event); }

void EventLogReader::on_task_end(const JsonValue& event) {
  const JsonValue reason = event.required("Task End Reason");
  if (reason["Reason"].view() == "Resubmitted") return;  // A second end for a task whose output was lost.
  sim::TaskRecord& record = task(event);
  const JsonValue info = event["Task Info"];
  record.duration = std::max(record.start, time(info.required("Finish Time"))) - record.start;
  record.failure = read_end_reason(reason, [this](std::string_view name) { return executor(name); });
  record.metrics = read_log_metrics(event["Task Metrics"]);
  record.running = false;
  if (!record.failure) plans_.add_task_counts(info["Accumulables"]);
  application_.stages[open_tasks_.extract(record.id).mapped().first].writes_shuffle =
      event["Task Type"].view() == "ShuffleMapTask";
}

void EventLogReader::on_query_start(const JsonValue& event) {
  const int id = event.required("executionId").small();
  if (!open_queries_.try_emplace(id, static_cast<int>(application_.queries.size())).second) return;
  sim::QueryRecord& query =
      application_.queries.emplace_back(id, event["rootExecutionId"] ? event["rootExecutionId"].small() : id,
                                        brief_message(event["description"].view()));
  query.start = time(event["time"]);
  plans_.add_plan(application_.queries.size() - 1, query, query.start, event);
  for (const auto& [key, value] : event["modifiedConfigs"].fields()) {
    if (Conf::is_modelled(key)) application_.settings[std::string(key)] = value.text();
  }
}

void EventLogReader::on_query_update(const JsonValue& event) {
  const auto open = open_queries_.find(event.required("executionId").small());
  if (open != open_queries_.end())
    plans_.add_plan(open->second, application_.queries[open->second], now_, event);
}

void EventLogReader::on_query_counts(const JsonValue& event) {
  plans_.set_driver_counts(event["accumUpdates"]);
}

void EventLogReader::on_query_end(const JsonValue& event) {
  const auto open = open_queries_.extract(event.required("executionId").small());
  if (open.empty()) return;
  sim::QueryRecord& query = application_.queries[open.mapped()];
  query.duration = std::max(query.start, time(event["time"])) - query.start;
  if (const std::string_view error = event["errorMessage"].view(); !error.empty())
    query.failure = brief_message(error);
}

sim::AttemptRecord EventLogReader::finish() && {
  const auto until_now = [&](auto& work) { work.duration = now_ - work.start; };
  for (const int job : open_jobs_ | std::views::values) until_now(application_.jobs[job]);
  for (const int query : open_queries_ | std::views::values) until_now(application_.queries[query]);
  for (sim::StageRecord& record : application_.stages) {
    if (record.running) until_now(record);
    for (sim::TaskRecord& open : record.tasks | std::views::filter(&sim::TaskRecord::running)) {
      // If its stage has ended, the event of its own end was dropped.
      open.duration = std::max(open.start, record.start + record.duration) - open.start;
      open.running = record.running;
      if (!open.running)
        open.failure =
            sim::TaskFailure{.kind = sim::TaskFailure::Kind::Killed, .message = "Its end is not in the log"};
    }
  }
  for (std::size_t query = 0; query < application_.queries.size(); ++query)
    plans_.fill_in_rows(query, application_.queries[query]);
  until_now(application_);

  return logged_attempt(std::move(application_), exit_code_, ended_);
}

}  // namespace firedrill::lab
