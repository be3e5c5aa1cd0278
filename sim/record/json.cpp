#include "sim/record/json.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/format.h>
#define XXH_STATIC_LINKING_ONLY  // For a state on the stack.
#include <xxhash.h>

#include "sim/record/cost.hpp"
#include "sim/record/json_writer.hpp"
#include "sim/record/summary.hpp"

namespace firedrill::sim {
namespace {

constexpr int kRecordFormat = 1;
// Holds the place of a stage's tasks, which are nearly all of a large record. No JSON text has this byte.
constexpr std::string_view kTasksMark = "\x01";

void write_span(JsonWriter& json, Instant start, Duration duration) {
  json.field("start_ms", whole_ms(start)).field("duration_ms", whole_ms(duration));
}

void write_pairs(JsonWriter& json, std::string_view key, const auto& pairs) {
  json.objects(key, pairs, [](JsonWriter& out, const auto& pair) {
    out.field("name", pair.first).field("value", pair.second);
  });
}

// An object whose fields `write_fields` writes, or null.
void write_if_any(JsonWriter& json, std::string_view key, const auto& value, const auto& write_fields) {
  if (value) {
    json.object(key, [&] { write_fields(json, *value); });
  } else {
    json.field(key, nullptr);
  }
}

void write_task(JsonWriter& json, const TaskRecord& task) {
  json.field("index", task.index).field("attempt", task.attempt).field("executor", task.executor);
  json.field("result", result_name(task)).field("start_ms", whole_ms(task.start));
  for (const Metric& metric : task_metrics()) json.field(metric.name, metric.of(task));
  json.field("id", task.id).field("speculative", task.speculative);
  json.field("failure", task.failure.transform(failure_text));
}

void write_stage(JsonWriter& json, const StageRecord& stage) {
  json.field("id", stage.id).field("attempt", stage.attempt).field("job", stage.job);
  json.field("name", stage.name).field("operators", stage.operators).field("failure", stage.failure);
  write_span(json, stage.start, stage.duration);
  json.field("task_count", stage.task_count)
      .field("parents", stage.parents)
      .field("writes_shuffle", stage.writes_shuffle);
  write_if_any(json, "hot_key", stage.hot_key, [](JsonWriter& out, const HotKey& key) {
    out.field("columns", key.columns)
        .field("value", key.value)
        .field("rows", key.rows)
        .field("shuffle_rows", key.shuffle_rows);
  });
  json.object("summary", [&] {
    for (const Metric& metric : task_metrics()) {
      const Summary summary = summarize(stage, metric);
      json.object(metric.name, [&] {
        json.field("min", summary.min).field("p25", summary.p25).field("median", summary.median);
        json.field("p75", summary.p75).field("max", summary.max).field("total", summary.total);
      });
    }
  });
  json.raw("tasks", kTasksMark);
}

void write_spark_job(JsonWriter& json, const SparkJobRecord& job) {
  json.field("id", job.id).field("name", job.name).field("query", job.query).field("failure", job.failure);
  write_span(json, job.start, job.duration);
  json.field("description", job.description);
  json.objects("stages", job.stages, [](JsonWriter& out, const PlannedStage& stage) {
    out.field("id", stage.id).field("task_count", stage.task_count).field("parents", stage.parents);
  });
}

// As a list, parents first, since SQL has no type for a tree.
void write_nodes(JsonWriter& json, std::string_view key, const PlanNode* root) {
  std::vector<std::pair<int, const PlanNode*>> nodes;
  const auto visit = [&](const auto& self, const PlanNode& node, int depth) -> void {
    nodes.emplace_back(depth, &node);
    for (const PlanNode& child : node.children) self(self, child, depth + 1);
  };
  if (root != nullptr) visit(visit, *root, 0);
  json.objects(key, nodes, [](JsonWriter& out, const auto& entry) {
    const auto& [depth, node] = entry;
    out.field("depth", depth).field("name", node->name).field("text", node->text).field("rows", node->rows);
  });
}

void write_query(JsonWriter& json, const QueryRecord& query) {
  json.field("id", query.id).field("description", query.description);
  json.field("plan", query.plans.back().description.text);
  write_span(json, query.start, query.duration);
  json.field("root", query.root)
      .field("failure", query.failure)
      .field("planned_ms", whole_ms(query.plans.back().at));
  write_nodes(json, "nodes", &query.plans.back().description.root);
  const PlanDescription* initial = query.plans.size() > 1 ? &query.plans.front().description : nullptr;
  json.field("initial_plan", initial != nullptr ? std::optional(initial->text) : std::nullopt);
  write_nodes(json, "initial_nodes", initial != nullptr ? &initial->root : nullptr);
}

void write_executor(JsonWriter& json, const ExecutorRecord& executor) {
  json.field("id", executor.id).field("node", executor.node).field("cores", executor.cores);
  json.field("host", executor.host).field("unified_memory_bytes", executor.unified_memory.count());
  json.field("heap_bytes", executor.heap.count()).field("added_ms", whole_ms(executor.added));
  json.field("removed_ms", executor.removed.transform([](Instant at) { return whole_ms(at); }));
  json.field("removal_reason", executor.removed.transform([&](Instant) { return executor.removal_reason; }));
}

void write_call(JsonWriter& json, const CallRecord& entry) {
  json.field("name", entry.call.name).field("file", entry.call.file).field("line", entry.call.line);
  json.field("top_line", entry.call.top_line).field("times", entry.times).field("jobs", entry.jobs);
  json.field("ran_command", entry.ran_command);
}

void write_error(JsonWriter& json, const ProgramError& error) {
  json.field("type", error.type);
  json.field("condition", error.condition.empty() ? std::nullopt : std::optional(error.condition));
  json.field("file", error.file).field("line", error.line).field("message", error.message);
  json.field("traceback", error.traceback);
  write_if_any(json, "origin", error.origin, [](JsonWriter& out, const Origin& origin) {
    out.field("call", origin.call).field("file", origin.file).field("line", origin.line);
  });
}

void write_program(JsonWriter& json, const Program& program) {
  json.field("language", program.language == Program::Language::Sql ? "sql" : "python");
  json.field("file", program.file).field("source", program.source);
}

void write_application(JsonWriter& json, const ApplicationRecord& application) {
  json.object("application", [&] {
    json.field("id", application.id).field("name", application.name).field("local", application.local);
    write_span(json, application.start, application.duration);
    write_pairs(json, "settings", application.settings);
  });
  json.objects("calls", application.calls, write_call);
  json.objects("executors", application.executors, write_executor);
  json.objects("queries", application.queries, write_query);
  json.objects("jobs", application.jobs, write_spark_job);
  json.objects("stages", application.stages, write_stage);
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
  json.field("number", attempt.number)
      .field("stdout", attempt.stdout_text)
      .field("stderr", attempt.stderr_text);
  write_if_any(json, "error", attempt.error, write_error);
  write_if_any(json, "program", attempt.program, write_program);
  write_application(json, attempt.application);
}

void write_job_task(JsonWriter& json, const JobTaskRecord& task) {
  json.field("task_key", task.task_key).field("result", result_name(task.result));
  json.field("kind", task.kind)
      .field("depends_on", task.depends_on)
      .field("run_if", task.run_if)
      .field("loop", task.loop)
      .field("outcome", task.outcome);
  json.objects("attempts", task.attempts, write_attempt);
}

void write_pass(JsonWriter& json, const PassRecord& pass) {
  json.field("result", result_name(pass.result)).field("tasks", pass.tasks);
  write_span(json, pass.start, pass.duration);
}

void write_notification(JsonWriter& json, const NotificationRecord& notification) {
  json.field("event", notification.event).field("job", notification.job).field("run", notification.run);
  json.field("task", notification.task.empty() ? std::nullopt : std::optional(notification.task));
  json.field("at_ms", whole_ms(notification.at)).field("destination", notification.destination);
  json.raw("payload", notification.payload);
}

void write_run(JsonWriter& json, const RunRecord& run, const Charge& cost) {
  json.field("job", run.job).field("result", result_name(run.result));
  write_span(json, run.start, run.duration);
  json.field("id", run.id)
      .field("trigger", run.trigger)
      .field("parent", run.parent)
      .field("queue_ms", whole_ms(run.queued));
  json.field("cost", cost.dollars).field("dbus", cost.dbus);
  write_pairs(json, "parameters", run.parameters);
  json.field("number", run.number).field("name", run.name).field("run_as", run.run_as);
  json.object("original", [&] { write_pass(json, run.original); });
  json.objects("repairs", run.repairs, write_pass);
  json.field("blockers", run.blockers).objects("tasks", run.tasks, write_job_task);
}

void write_finding(JsonWriter& json, const Finding& finding) {
  json.field("cause", finding.cause).field("evidence", finding.evidence).field("fixes", finding.fixes);
  json.field("false_fixes", finding.false_fixes).field("title", finding.title);
  const FindingPlace& place = finding.place;
  json.object("place", [&] {
    json.field("run", place.run).field("task", place.task).field("attempt", place.attempt);
    json.field("stage", place.stage)
        .field("stage_attempt", place.stage_attempt)
        .field("cluster", place.cluster);
  });
}

void write_expectation(JsonWriter& json, const Expectation& expectation) {
  json.field("text", expectation.text).field("holds", expectation.holds);
}

// The fields that the digest covers.
JsonWriter simulated_fields(const Record& record) {
  JsonWriter json;
  json.field("start_micros", record.start_micros);
  const std::vector<Charge> costs = run_costs(record);
  auto cost = costs.begin();
  json.objects("runs", record.runs,
               [&](JsonWriter& out, const RunRecord& run) { write_run(out, run, *cost++); });
  json.objects("clusters", record.clusters, write_cluster);
  json.objects("notifications", record.notifications, write_notification).field("notices", record.notices);
  return json;
}

// Hands on the text with each mark replaced by its tasks.
void write_with_tasks(std::string_view marked, const Record& record, const TextSink& sink) {
  for (const StageRecord* stage : stages_as_listed(record)) {
    const std::size_t mark = marked.find(kTasksMark);
    sink(marked.substr(0, mark));
    marked.remove_prefix(mark + 1);
    sink("[");
    std::string_view separator;
    write_tasks_json(*stage, [&](std::string_view array) {
      sink(std::exchange(separator, ","));
      sink(array.substr(1, array.size() - 2));
    });
    sink("]");
  }
  sink(marked);
}

std::string digest_of(const JsonWriter& simulated, const Record& record, const TextSink& also = {}) {
  XXH3_state_t state{};
  XXH3_64bits_reset(&state);
  write_with_tasks(simulated.text(), record, [&](std::string_view text) {
    XXH3_64bits_update(&state, text.data(), text.size());
    if (also) also(text);
  });
  return fmt::format("{:016x}", XXH3_64bits_digest(&state));
}

std::string opening(std::string_view digest) {
  return fmt::format(R"({{"format":{},"digest":"{}",)", kRecordFormat, digest);
}

std::string closing(const Record& record) {
  JsonWriter json;
  json.objects("findings", record.findings, write_finding);
  json.objects("expectations", record.expectations, write_expectation);
  return fmt::format(",{}}}\n", json.text());
}

}  // namespace

std::vector<const StageRecord*> stages_as_listed(const Record& record) {
  std::vector<const StageRecord*> stages;
  for (const RunRecord& run : record.runs) {
    for (const JobTaskRecord& task : run.tasks) {
      for (const AttemptRecord& attempt : task.attempts) {
        for (const StageRecord& stage : attempt.application.stages) stages.push_back(&stage);
      }
    }
  }
  return stages;
}

void write_tasks_json(const StageRecord& stage, const TextSink& sink) {
  constexpr std::size_t kTasksAtOnce = 256;
  for (const auto tasks : stage.tasks | std::views::chunk(kTasksAtOnce)) {
    JsonWriter json;
    const std::string_view field = json.objects("", tasks, write_task).text();
    sink(field.substr(field.find('[')));
  }
}

std::string record_json(const Record& record) {
  std::string text = opening(fmt::format("{:016}", 0));
  const std::string head =
      opening(digest_of(simulated_fields(record), record, [&](std::string_view part) { text += part; }));
  text.replace(0, head.size(), head);
  text += closing(record);
  return text;
}

std::string record_json_without_tasks(const Record& record) {
  const JsonWriter json = simulated_fields(record);
  std::string text = opening(digest_of(json, record)) + json.text() + closing(record);
  std::ranges::replace(text, kTasksMark.front(), '0');
  return text;
}

std::string findings_json(const Record& record) {
  return fmt::format("{{{}}}\n", JsonWriter().objects("findings", record.findings, write_finding).text());
}

std::string record_digest(const Record& record) { return digest_of(simulated_fields(record), record); }

}  // namespace firedrill::sim
