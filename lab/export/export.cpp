#include "lab/export/export.hpp"

#include <set>

#include <fmt/format.h>

#include "engine/catalog/metastore.hpp"
#include "sim/driver/installation.hpp"
#include "sim/record/json_writer.hpp"
#include "sim/scenario/user_files.hpp"
#include "sim/spark/settings.hpp"

namespace firedrill::lab {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kSubmitScript = R"sh(#!/bin/sh
# Takes spark-submit's options. TASK=KEY picks one task; without it all run in order, in one application.
cd "$(dirname "$0")" || exit
mkdir -p events
exec "${SPARK_SUBMIT:-spark-submit}" --properties-file spark.conf \
  --conf spark.eventLog.enabled=true --conf spark.eventLog.dir=events "$@" main.py ${TASK:+"$TASK"}
)sh";

struct ExportedTask {
  std::string key;
  const sim::Program* program = nullptr;
  sim::TextMap parameters;
  const sim::ClusterSpec* cluster = nullptr;
  fs::path file;
};

const sim::ClusterSpec& cluster_of(const sim::TaskSpec& task, const sim::JobSpec& job,
                                   const sim::Simulation& simulation) {
  if (!task.compute) return simulation.clusters.front();
  if (task.compute->new_cluster) return *task.compute->new_cluster;
  if (task.compute->scope == sim::Compute::Scope::Run) return job.job_clusters.at(task.compute->key);
  const auto shared = std::ranges::find(simulation.clusters, task.compute->key, &sim::ClusterSpec::key);
  return shared == simulation.clusters.end() ? simulation.clusters.front() : *shared;
}

std::vector<const sim::TaskSpec*> in_running_order(const sim::JobSpec& job) {
  std::vector<const sim::TaskSpec*> order;
  std::set<std::string> placed;
  const auto is_placed = [&](const sim::Dependency& needed) { return placed.contains(needed.task_key); };
  while (order.size() < job.tasks.size()) {
    for (const sim::TaskSpec& task : job.tasks) {
      if (std::ranges::all_of(task.depends_on, is_placed) && placed.insert(task.key).second)
        order.push_back(&task);
    }
  }
  return order;
}

std::vector<ExportedTask> tasks_with_programs(const sim::Simulation& simulation) {
  std::vector<ExportedTask> tasks;
  for (const sim::JobSpec& job : simulation.jobs) {
    for (const sim::TaskSpec* task : in_running_order(job)) {
      const auto* code = std::get_if<sim::task::Code>(&task->work);
      if (code == nullptr || !code->program || task->disabled) continue;
      sim::TextMap parameters = job.parameters;
      parameters.insert(code->program->parameters.begin(), code->program->parameters.end());
      const std::string key =
          simulation.jobs.size() == 1 ? task->key : fmt::format("{}.{}", job.key, task->key);
      std::string name = fmt::format("{}-{}", tasks.size() + 1, key);
      std::ranges::replace_if(
          name, [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '-'; }, '_');
      name += code->program->language == sim::Program::Language::Sql ? ".sql" : ".py";
      tasks.push_back({key, &*code->program, std::move(parameters), &cluster_of(*task, job, simulation),
                       fs::path("programs") / name});
    }
  }
  return tasks;
}

// As java.util.Properties reads it.
std::string property_text(std::string_view text, bool is_key) {
  std::string escaped;
  for (const char letter : text) {
    if (letter == '\n' || letter == '\r') {
      escaped += letter == '\n' ? "\\n" : "\\r";
      continue;
    }
    if (letter == '\\' || ((is_key || escaped.empty()) && std::string_view(" \t=:#!").contains(letter)))
      escaped += '\\';
    escaped += letter;
  }
  return escaped;
}

std::string properties_of(const sim::ClusterSpec& cluster) {
  Conf conf;
  for (const auto& [key, value] : cluster.spark_conf) conf.set(key, value);
  const sim::SparkSettings spark =
      sim::cluster_settings(conf, cluster.driver, cluster.single_node() ? cluster.driver : cluster.worker);
  Conf::Entries settings = cluster.spark_conf;
  // Local mode passes over these.
  settings.emplace("spark.executor.cores", std::to_string(spark.executor_cores));
  settings.emplace("spark.executor.memory",
                   fmt::format("{}m", spark.memory.heap.count() / mebibytes(1).count()));
  settings.emplace("spark.executor.instances",
                   std::to_string(std::max(cluster.workers, 1) * spark.executors_per_node));
  std::string text;
  for (const auto& [key, value] : settings)
    text += fmt::format("{} {}\n", property_text(key, true), property_text(value, false));
  return text + (settings.contains("spark.sql.session.timeZone") ? "" : "spark.sql.session.timeZone UTC\n");
}

void write_exported_task(sim::JsonWriter& json, const ExportedTask& task) {
  json.field("key", task.key).field("file", task.file.string()).field("arguments", task.program->arguments);
  json.object("parameters", [&] {
    for (const auto& [name, value] : task.parameters) json.field(name, value);
  });
  std::vector<std::string> statements;
  if (task.program->language == sim::Program::Language::Sql) {
    for (const sql::ScriptStatement& statement : sql::split_script(task.program->source))
      statements.push_back(statement.text);
  }
  json.field("statements", statements);
}

std::string manifest_of(const sim::Simulation& simulation, const std::vector<ExportedTask>& tasks,
                        const std::vector<std::string>& python_path) {
  std::vector<std::pair<TableName, const TableDefinition*>> tables;
  for (const auto& [within, database] : simulation.metastore->databases) {
    for (const auto& [name, table] : database.tables) tables.emplace_back(TableName{within, name}, &table);
  }
  sim::JsonWriter json;
  json.objects("tasks", tasks, write_exported_task).field("python_path", python_path);
  json.objects("tables", tables, [](sim::JsonWriter& out, const auto& table) {
    out.field("name", table.first.path()).field("location", table.second->location);
  });
  return fmt::format("{{{}}}\n", json.text());
}

std::vector<std::string> what_is_left_out(const sim::Simulation& simulation,
                                          const std::vector<ExportedTask>& tasks) {
  std::vector<std::string> notes;
  const auto unexported = std::ranges::count_if(simulation.events, [](const sim::Event& event) {
    return !std::holds_alternative<sim::trigger::BeforeStart>(event.trigger) ||
           !std::holds_alternative<sim::action::ChangeFiles>(event.action);
  });
  if (unexported > 0)
    notes.push_back(fmt::format(
        "{} of the events: only those that change files before the start are in the data", unexported));
  if (simulation.jobs.size() > 1 || simulation.jobs.front().tasks.size() > 1)
    notes.emplace_back(
        "schedules, conditions, loops, retries and {{...}} references: each program runs once");
  if (std::ranges::any_of(tasks, [&](const ExportedTask& task) {
        return task.cluster->spark_conf != tasks.front().cluster->spark_conf;
      }))
    notes.push_back(fmt::format("the settings of all clusters but that of task {}", tasks.front().key));
  if (std::ranges::any_of(tasks, [](const ExportedTask& task) {
        return !task.cluster->libraries.empty() || !task.cluster->init_scripts.empty();
      }))
    notes.emplace_back("libraries and init scripts");
  return notes;
}

}  // namespace

ExportPlan plan_export(const sim::Simulation& simulation) {
  const std::vector<ExportedTask> tasks = tasks_with_programs(simulation);
  if (tasks.empty())
    throw sim::InputError("no task of this scenario has a program, so there is nothing for Spark to run");
  ExportPlan plan{.left_out = what_is_left_out(simulation, tasks)};
  std::vector<std::string> python_path;
  for (const ExportedTask& task : tasks) {
    plan.tasks.push_back(task.key);
    plan.texts[task.file] = task.program->source;
    for (const fs::path& folder : task.program->python_path) {
      if (std::ranges::contains(plan.copies | std::views::values, folder)) continue;
      python_path.push_back(
          fmt::format("python_path/{}/{}", python_path.size() + 1, folder.filename().string()));
      plan.copies[python_path.back()] = folder;
    }
  }
  plan.texts["main.py"] = sim::read_user_text(sim::installation().client / "_firedrill_export" / "main.py");
  plan.texts["export.json"] = manifest_of(simulation, tasks, python_path);
  plan.texts["spark.conf"] = properties_of(*tasks.front().cluster);
  plan.texts["submit.sh"] = kSubmitScript;
  return plan;
}

}  // namespace firedrill::lab
