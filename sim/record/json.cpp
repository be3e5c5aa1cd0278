#include "sim/record/json.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include "sim/record/json_writer.hpp"
#include "sim/record/summary.hpp"

namespace firedrill::sim {
namespace {

constexpr int kRecordFormat = 1;

void write_span(JsonWriter& json, Instant start, Duration duration) {
  json.field("start_ms", whole_ms(start)).field("duration_ms", whole_ms(duration));
}

void write_pairs(JsonWriter& json, std::string_view key, const std::map<std::string, std::string>& pairs) {
  json.objects(key, pairs, [](JsonWriter& out, const auto& pair) {
    out.field("name", pair.first).field("value", pair.second);
  });
}

void write_task(JsonWriter& json, const TaskRecord& task) {
  json.field("index", task.index).field("attempt", task.attempt).field("executor", task.executor);
  json.field("result", result_name(task)).field("start_ms", whole_ms(task.start));
  for (const Metric& metric : task_metrics()) json.field(metric.name, metric.of(task));
  json.field("speculative", task.speculative);
  json.field("failure", task.failure.transform(failure_text));
}

void write_stage(JsonWriter& json, const StageRecord& stage) {
  json.field("id", stage.id).field("attempt", stage.attempt).field("job", stage.job);
  json.field("name", stage.name).field("operators", stage.operators).field("failure", stage.failure);
  write_span(json, stage.start, stage.duration);
  json.object("summary", [&] {
    for (const Metric& metric : task_metrics()) {
      const Summary summary = summarize(stage, metric);
      json.object(metric.name, [&] {
        json.field("min", summary.min).field("p25", summary.p25).field("median", summary.median);
        json.field("p75", summary.p75).field("max", summary.max).field("total", summary.total);
      });
    }
  });
  json.objects("tasks", stage.tasks, write_task);
}

void write_spark_job(JsonWriter& json, const SparkJobRecord& job) {
  json.field("id", job.id).field("name", job.name).field("query", job.query).field("failure", job.failure);
  write_span(json, job.start, job.duration);
}

void write_query(JsonWriter& json, const QueryRecord& query) {
  json.field("id", query.id).field("description", query.description);
  json.field("plan", query.plans.back().description.text);
  write_span(json, query.start, query.duration);
}

void write_executor(JsonWriter& json, const ExecutorRecord& executor) {
  json.field("id", executor.id).field("node", executor.node).field("cores", executor.cores);
  json.field("heap_bytes", executor.heap.count()).field("added_ms", whole_ms(executor.added));
  json.field("removed_ms", executor.removed.transform([](Instant at) { return whole_ms(at); }));
  json.field("removal_reason", executor.removed.transform([&](Instant) { return executor.removal_reason; }));
}

void write_call(JsonWriter& json, const CallRecord& entry) {
  json.field("name", entry.call.name).field("file", entry.call.file).field("line", entry.call.line);
  json.field("times", entry.times).field("jobs", entry.jobs);
}

void write_attempt(JsonWriter& json, const AttemptRecord& attempt) {
  json.field("repair", attempt.repair).field("result", result_name(attempt.result));
  write_span(json, attempt.start, attempt.duration);
  json.field("id", attempt.id)
      .field("iteration", attempt.iteration)
      .field("termination_code", attempt.termination_code);
  json.field("cluster", attempt.cluster)
      .field("setup_ms", whole_ms(attempt.setup))
      .field("child_run", attempt.child_run);
  write_pairs(json, "values", attempt.values);
  json.field("stdout", attempt.stdout_text);
  if (const auto& error = attempt.error) {
    json.object("error", [&] {
      json.field("type", error->type);
      json.field("condition", error->condition.empty() ? std::nullopt : std::optional(error->condition));
      json.field("file", error->file).field("line", error->line).field("message", error->message);
    });
  } else {
    json.field("error", nullptr);
  }
  json.objects("calls", attempt.application.calls, write_call);
  json.objects("executors", attempt.application.executors, write_executor);
  json.objects("queries", attempt.application.queries, write_query);
  json.objects("jobs", attempt.application.jobs, write_spark_job);
  json.objects("stages", attempt.application.stages, write_stage);
}

void write_job_task(JsonWriter& json, const JobTaskRecord& task) {
  json.field("task_key", task.task_key).field("result", result_name(task.result));
  json.field("kind", task.kind)
      .field("depends_on", task.depends_on)
      .field("run_if", task.run_if)
      .field("outcome", task.outcome);
  json.objects("attempts", task.attempts, write_attempt);
}

void write_repair(JsonWriter& json, const PassRecord& repair) {
  json.field("result", result_name(repair.result)).field("tasks", repair.tasks);
  write_span(json, repair.start, repair.duration);
}

void write_notification(JsonWriter& json, const NotificationRecord& notification) {
  json.field("event", notification.event).field("job", notification.job).field("run", notification.run);
  json.field("task", notification.task.empty() ? std::nullopt : std::optional(notification.task));
  json.field("at_ms", whole_ms(notification.at)).field("destination", notification.destination);
  json.raw("payload", notification.payload);
}

void write_run(JsonWriter& json, const RunRecord& run) {
  json.field("job", run.job).field("result", result_name(run.result));
  write_span(json, run.start, run.duration);
  json.field("id", run.id)
      .field("trigger", run.trigger)
      .field("parent", run.parent)
      .field("queue_ms", whole_ms(run.queued));
  write_pairs(json, "parameters", run.parameters);
  json.objects("repairs", run.repairs, write_repair);
  json.field("blockers", run.blockers).objects("tasks", run.tasks, write_job_task);
}

void write_finding(JsonWriter& json, const Finding& finding) {
  json.field("cause", finding.cause).field("evidence", finding.evidence).field("fixes", finding.fixes);
}

void write_expectation(JsonWriter& json, const Expectation& expectation) {
  json.field("text", expectation.text).field("holds", expectation.holds);
}

// The fields that the digest covers.
JsonWriter simulated_fields(const Record& record) {
  JsonWriter json;
  json.objects("runs", record.runs, write_run).objects("clusters", record.clusters, write_cluster);
  json.objects("notifications", record.notifications, write_notification).field("notices", record.notices);
  return json;
}

std::string digest_of(std::string_view text) {
  return fmt::format("{:016x}", XXH3_64bits(text.data(), text.size()));
}

}  // namespace

std::string record_json(const Record& record) {
  JsonWriter json = simulated_fields(record);
  const std::string digest = digest_of(json.text());
  json.objects("findings", record.findings, write_finding);
  json.objects("expectations", record.expectations, write_expectation);
  return fmt::format("{{\"format\":{},\"digest\":\"{}\",{}}}\n", kRecordFormat, digest, json.text());
}

std::string record_digest(const Record& record) { return digest_of(simulated_fields(record).text()); }

}  // namespace firedrill::sim
