#include "viz/event_log.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sim/record/json_writer.hpp"
#include "viz/event_log_tasks.hpp"

namespace firedrill::viz {
namespace {

using sim::Instant;
using sim::JsonWriter;

constexpr std::string_view kSparkVersion = "4.1.2";
constexpr std::string_view kSqlEvent = "org.apache.spark.sql.execution.ui.SparkListener";

// The order of events at one instant. Within a phase they stay as they were added.
enum class Phase {
  Begin,
  TaskEnd,
  ExecutorChange,
  StageEnd,
  JobEnd,
  QueryEnd,
  QueryStart,
  JobStart,
  StageStart,
  TaskStart,
  EndOfInstantWork,  // What began at this same instant.
  Finish,
};

void write_plan_node(JsonWriter& json, const PlanNode& node) {
  json.field("nodeName", node.name).field("simpleString", node.text);
  json.objects("children", node.children, write_plan_node).raw("metadata", "{}").raw("metrics", "[]");
}

void write_plan(JsonWriter& json, const PlanDescription& plan) {
  json.field("physicalPlanDescription", plan.text);
  json.object("sparkPlanInfo", [&] { write_plan_node(json, plan.root); });
}

// One RDD for each operator, which is how the Spark UI draws a stage.
void write_rdds(JsonWriter& json, const sim::StageRecord& stage) {
  constexpr std::int64_t kIdsPerStage = 1000;
  json.objects("RDD Info", std::views::enumerate(stage.operators), [&](JsonWriter& rdd, const auto& entry) {
    const auto& [position, name] = entry;
    const std::int64_t id = stage.id * kIdsPerStage + position;
    JsonWriter scope;
    scope.field("id", std::to_string(id)).field("name", name);
    rdd.field("RDD ID", id).field("Name", "MapPartitionsRDD").field("Scope", "{" + scope.text() + "}");
    rdd.field("Callsite", stage.name).field("Parent IDs", std::vector(position == 0 ? 0 : 1, id - 1));
    rdd.raw("Storage Level", R"({"Use Disk":false,"Use Memory":false,"Deserialized":false,"Replication":1})");
    rdd.field("Number of Partitions", stage.task_count).field("Number of Cached Partitions", 0);
    rdd.field("Memory Size", 0).field("Disk Size", 0);
  });
}

void write_stage_info(JsonWriter& json, const sim::StageRecord& stage) {
  json.field("Stage ID", stage.id).field("Stage Attempt ID", stage.attempt).field("Stage Name", stage.name);
  json.field("Number of Tasks", stage.task_count).field("Parent IDs", stage.parents);
  json.field("Details", fmt::format("{}", fmt::join(stage.operators, "\n"))).raw("Accumulables", "[]");
  write_rdds(json, stage);
}

class EventLog {
 public:
  EventLog(const sim::ApplicationRecord& application, std::int64_t start_micros)
      : application_(application), names_{application, start_micros} {}

  std::string text() && {
    add_application();
    for (const auto& executor : application_.executors) add_executor(executor);
    for (const auto& query : application_.queries) add_query(query);
    for (const auto& job : application_.jobs) add_job(job);
    for (const auto& stage : application_.stages) add_stage(stage);
    std::ranges::stable_sort(lines_, {}, [](const Line& line) { return std::pair(line.at, line.phase); });
    std::string log;
    for (const Line& line : lines_) log.append("{").append(line.json.text()).append("}\n");
    return log;
  }

 private:
  struct Line {
    Instant at;
    Phase phase;
    JsonWriter json;
  };

  // The reference holds until the next event is added.
  JsonWriter& add(Instant at, Phase phase, std::string_view name, std::string_view prefix = "SparkListener") {
    return lines_.emplace_back(at, phase).json.field("Event", fmt::format("{}{}", prefix, name));
  }
  JsonWriter& add_end(const auto& span, Phase phase, std::string_view name,
                      std::string_view prefix = "SparkListener") {
    return add(span.start + span.duration, span.duration == Duration{} ? Phase::EndOfInstantWork : phase,
               name, prefix);
  }

  void add_application() {
    const Instant start = application_.start;
    add(start, Phase::Begin, "LogStart").field("Spark Version", kSparkVersion);
    JsonWriter& environment = add(start, Phase::Begin, "EnvironmentUpdate");
    environment.raw("JVM Information", "{}").object("Spark Properties", [&] {
      for (const auto& [key, value] : application_.settings) environment.field(key, value);
    });
    environment.raw("System Properties", "{}").raw("Classpath Entries", "{}");
    add(start, Phase::Begin, "ApplicationStart")
        .field("App Name", application_.name)
        .field("App ID", application_.id)
        .field("Timestamp", names_.time(start))
        .field("User", "firedrill");
    const Instant end = start + application_.duration;
    add(end, Phase::Finish, "ApplicationEnd").field("Timestamp", names_.time(end));
  }

  void add_executor(const sim::ExecutorRecord& executor) {
    const std::string id = names_.executor(executor.id);
    JsonWriter& added = add(executor.added, Phase::ExecutorChange, "ExecutorAdded");
    added.field("Timestamp", names_.time(executor.added))
        .field("Executor ID", id)
        .object("Executor Info", [&] {
          added.field("Host", executor.host).field("Total Cores", executor.cores).raw("Log Urls", "{}");
        });
    JsonWriter& manager = add(executor.added, Phase::ExecutorChange, "BlockManagerAdded");
    manager.object("Block Manager ID", [&] { write_block_manager(manager, names_, executor.id); });
    manager.field("Maximum Memory", executor.unified_memory.count())
        .field("Timestamp", names_.time(executor.added));
    if (!executor.removed) return;
    add(*executor.removed, Phase::ExecutorChange, "ExecutorRemoved")
        .field("Timestamp", names_.time(*executor.removed))
        .field("Executor ID", id)
        .field("Removed Reason", executor.removal_reason);
  }

  void add_query(const sim::QueryRecord& query) {
    JsonWriter& start = add(query.start, Phase::QueryStart, "SQLExecutionStart", kSqlEvent);
    start.field("executionId", query.id).field("rootExecutionId", query.root);
    start.field("description", query.description).field("details", "");
    write_plan(start, query.plans.front().description);
    start.field("time", names_.time(query.start)).raw("modifiedConfigs", "{}").raw("jobTags", "[]");
    for (const sim::QueryRecord::Plan& plan : query.plans | std::views::drop(1)) {
      const Phase phase = plan.at == query.start ? Phase::QueryStart : Phase::QueryEnd;
      write_plan(add(plan.at, phase, "SQLAdaptiveExecutionUpdate", kSqlEvent).field("executionId", query.id),
                 plan.description);
    }
    add_end(query, Phase::QueryEnd, "SQLExecutionEnd", kSqlEvent)
        .field("executionId", query.id)
        .field("time", names_.time(query.start + query.duration))
        .field("errorMessage", query.failure.value_or(""));
  }

  static void write_properties(JsonWriter& json, const sim::SparkJobRecord& job) {
    json.object("Properties", [&] {
      json.field("callSite.short", job.name);
      if (job.query) json.field("spark.sql.execution.id", std::to_string(*job.query));
      if (!job.description.empty()) json.field("spark.job.description", job.description);
    });
  }

  void add_job(const sim::SparkJobRecord& job) {
    JsonWriter& start = add(job.start, Phase::JobStart, "JobStart");
    start.field("Job ID", job.id).field("Submission Time", names_.time(job.start));
    start.objects("Stage Infos", job.stages, [&](JsonWriter& json, const sim::PlannedStage& stage) {
      write_stage_info(
          json, {.id = stage.id, .name = job.name, .parents = stage.parents, .task_count = stage.task_count});
    });
    start.field("Stage IDs",
                job.stages | std::views::transform(&sim::PlannedStage::id) | std::ranges::to<std::vector>());
    write_properties(start, job);

    JsonWriter& end = add_end(job, Phase::JobEnd, "JobEnd");
    end.field("Job ID", job.id).field("Completion Time", names_.time(job.start + job.duration));
    end.object("Job Result", [&] {
      end.field("Result", job.failure ? "JobFailed" : "JobSucceeded");
      if (job.failure)
        end.object("Exception", [&] { end.field("Message", *job.failure).raw("Stack Trace", "[]"); });
    });
  }

  void add_stage(const sim::StageRecord& stage) {
    JsonWriter& start = add(stage.start, Phase::StageStart, "StageSubmitted");
    start.object("Stage Info", [&] {
      write_stage_info(start, stage);
      start.field("Submission Time", names_.time(stage.start));
    });
    write_properties(start, application_.jobs[stage.job]);

    for (const sim::TaskRecord& task : stage.tasks) {
      write_task_start(add(task.start, Phase::TaskStart, "TaskStart"), names_, stage, task);
      write_task_end(add_end(task, Phase::TaskEnd, "TaskEnd"), names_, stage, task);
      if (task.resubmitted)
        write_resubmission(add(*task.resubmitted, Phase::TaskEnd, "TaskEnd"), names_, stage, task);
    }

    JsonWriter& end = add_end(stage, Phase::StageEnd, "StageCompleted");
    end.object("Stage Info", [&] {
      write_stage_info(end, stage);
      end.field("Submission Time", names_.time(stage.start));
      end.field("Completion Time", names_.time(stage.start + stage.duration));
      if (stage.failure) end.field("Failure Reason", *stage.failure);
    });
    // Ours alone, for fitting the cost table. Spark ignores fields that it does not know.
    end.object("Firedrill Work", [&] {
      for (const auto& [name, units] : stage.work) end.field(name, units);
    });
  }

  const sim::ApplicationRecord& application_;
  LogNames names_;
  std::vector<Line> lines_;
};

}  // namespace

std::string event_log(const sim::ApplicationRecord& application, std::int64_t start_micros) {
  return EventLog(application, start_micros).text();
}

}  // namespace firedrill::viz
