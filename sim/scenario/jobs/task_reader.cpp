#include "sim/scenario/jobs/task_reader.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/base/text.hpp"
#include "sim/driver/notebook.hpp"
#include "sim/platform/jobs/references.hpp"
#include "sim/scenario/compute/context.hpp"
#include "sim/scenario/jobs/settings.hpp"
#include "sim/scenario/yaml/quantities.hpp"

namespace firedrill::sim {
namespace {

constexpr std::size_t kMaxTasksInJob = 1000;
constexpr std::size_t kMaxTaskKeyLength = 100;
constexpr int kMaxLoopConcurrency = 100;

yaml::Keys task_kinds() {
  return {"notebook_task", "spark_python_task", "sql_task", "condition_task", "for_each_task", "run_job_task",
          // These need a stand-in.
          "python_wheel_task", "pipeline_task", "spark_jar_task", "spark_submit_task", "dbt_task",
          "dbt_cloud_task", "dbt_platform_task", "dashboard_task", "alert_task", "power_bi_task",
          "clean_rooms_notebook_task", "gen_ai_compute_task"};
}

yaml::Keys task_keys() {
  yaml::Keys keys = with_watch_keys(
      {"task_key", "program", "takes", "depends_on", "run_if", "job_cluster_key", "new_cluster",
       "existing_cluster_id", "environment_key", "libraries", "max_retries", "min_retry_interval_millis",
       "retry_on_timeout", "disabled", "description", "disable_auto_optimization"});
  std::ranges::copy(task_kinds(), std::back_inserter(keys));
  return keys;
}

std::string read_task_key(const yaml::Node& node) {
  const std::string& key = node.text();
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter == '-';
  };
  if (key.empty() || key.size() > kMaxTaskKeyLength || !std::ranges::all_of(key, is_plain)) {
    node.reject_as_not(fmt::format("a task key of 1 to {} letters, digits, _ or -", kMaxTaskKeyLength));
  }
  return key;
}

Dependency read_dependency(const yaml::Node& node) {
  if (node.is(yaml::Node::Kind::Scalar))
    node.reject_as_not(fmt::format("{{task_key: {}}}", node.scalar.substr(0, kMaxTaskKeyLength)));
  const yaml::Fields fields(node, "a dependency", {"task_key", "outcome"});
  Dependency dependency{fields.need("task_key").text()};
  if (fields.find("outcome") != nullptr) dependency.outcome = fields.flag("outcome");
  return dependency;
}

std::optional<Compute> read_compute(const yaml::Fields& fields, const std::string& task,
                                    const TaskScope& scope) {
  const yaml::Entry* chosen =
      fields.one_of({"job_cluster_key", "new_cluster", "existing_cluster_id", "environment_key"});
  if (chosen == nullptr) return std::nullopt;
  const auto& [key, value] = *chosen;
  if (key->scalar == "existing_cluster_id") return Compute{.key = scope.compute.shared_cluster_key(*chosen)};
  if (key->scalar == "new_cluster") {
    return Compute{
        .scope = Compute::Scope::Task, .key = task, .new_cluster = scope.compute.read_cluster(*value, task)};
  }
  if (!scope.job.job_clusters.contains(value->text())) {
    const auto keys = std::views::keys(scope.job.job_clusters);
    reject(value->place, fmt::format("there is no {} under the job's '{}'{}", in_quotes(value->text()),
                                     key->scalar == "job_cluster_key" ? "job_clusters" : "environments",
                                     yaml::suggestion(value->text(), yaml::Keys(keys.begin(), keys.end()))));
  }
  return Compute{.scope = Compute::Scope::Run, .key = value->text()};
}

task::Condition read_condition_task(const yaml::Node& node) {
  const yaml::Keys operators{"EQUAL_TO",  "NOT_EQUAL",         "GREATER_THAN", "GREATER_THAN_OR_EQUAL",
                             "LESS_THAN", "LESS_THAN_OR_EQUAL"};
  const yaml::Fields fields(node, "condition_task", {"op", "left", "right"});
  return {operators[yaml::read_choice(fields.need("op"), operators)], fields.need("left").text(),
          fields.need("right").text()};
}

TaskSpec read_task(const yaml::Node& node, const TaskScope& scope, bool in_loop);

task::ForEach read_for_each_task(const yaml::Node& node, const TaskScope& scope) {
  const yaml::Fields fields(node, "for_each_task", {"inputs", "concurrency", "task"});
  const yaml::Node& inputs = fields.need("inputs");
  task::ForEach loop{.inputs = inputs.is(yaml::Node::Kind::List) ? yaml::json_text(inputs) : inputs.text()};
  try {
    if (!loop.inputs.contains("{{")) loop_inputs(loop.inputs);
  } catch (const BadConfiguration&) {
    inputs.reject_as_not(R"(a JSON array such as '["a", "b"]', or a {{reference}} to one)");
  }
  if (const auto* lanes = fields.find("concurrency"))
    loop.concurrency = static_cast<int>(yaml::read_integer(*lanes, 1, kMaxLoopConcurrency));
  loop.task = std::make_shared<const TaskSpec>(read_task(fields.need("task"), scope, true));
  return loop;
}

// None for a job that is not at hand.
std::optional<task::RunJob> read_run_job_task(const yaml::Node& node, const TaskScope& scope) {
  const yaml::Fields fields(node, "run_job_task", {"job_id", "job_parameters"});
  const yaml::Node& id = fields.need("job_id");
  std::string_view key = id.text();
  constexpr std::string_view kPrefix = "${resources.jobs.";
  constexpr std::string_view kSuffix = ".id}";
  if (key.starts_with(kPrefix) && key.substr(kPrefix.size()).ends_with(kSuffix)) {
    key = key.substr(kPrefix.size(), key.size() - kPrefix.size() - kSuffix.size());
  }
  if (std::ranges::contains(scope.job_keys, key))
    return task::RunJob{std::string(key), read_text_map(fields.find("job_parameters"))};
  if (scope.code.stand_ins() && scope.code.stand_ins()->at("*")) return std::nullopt;
  reject(id.place, fmt::format("there is no job {}, and no stand-in for this task{}", in_quotes(key),
                               yaml::suggestion(key, scope.job_keys)));
}

decltype(TaskSpec::work) read_work(const yaml::Node& node, const yaml::Fields& fields, const std::string& key,
                                   const TaskScope& scope, bool in_loop) {
  const yaml::Entry* kind = fields.one_of(task_kinds());
  const std::string name = kind != nullptr ? kind->key->scalar : "";
  if (name == "condition_task" || name == "for_each_task" || name == "run_job_task") {
    std::ignore = fields.one_of({name, "program"});
    std::ignore = fields.one_of({name, "takes"});
  }
  if (name == "condition_task") return read_condition_task(*kind->value);
  if (name == "for_each_task" && in_loop)
    reject(kind->key->place, "a for-each task cannot be inside another; run a job that holds the inner loop");
  if (!scope.code.has_own_stand_in(key)) {
    if (name == "for_each_task") return read_for_each_task(*kind->value, scope);
    if (name == "run_job_task") {
      if (auto call = read_run_job_task(*kind->value, scope)) return *call;
    }
  }
  return scope.code.read(key, fields, kind, node.place);
}

void add_notebook_libraries(const yaml::Node& node, const TaskScope& scope, TaskSpec& task) {
  const auto* code = std::get_if<task::Code>(&task.work);
  if (code == nullptr || !code->program || !code->program->notebook) return;
  for (const std::string& command : code->program->notebook->pip_commands) {
    std::ranges::move(scope.compute.read_pip_command(command, node.place, is_foreign(node)),
                      std::back_inserter(task.libraries));
  }
}

TaskSpec read_task(const yaml::Node& node, const TaskScope& scope, bool in_loop) {
  const yaml::Fields fields(node, "a task", task_keys());
  TaskSpec task{.key = read_task_key(fields.need("task_key"))};
  task.work = read_work(node, fields, task.key, scope, in_loop);
  for (const yaml::NodePtr& dependency : fields.items("depends_on")) {
    if (in_loop)
      reject(dependency->place, "a task inside a loop has no dependencies; give them to the for-each task");
    task.depends_on.push_back(read_dependency(*dependency));
  }
  if (const auto* rule = fields.find("run_if"))
    task.run_if = static_cast<RunIf>(yaml::read_choice(*rule, {kRunIfNames.begin(), kRunIfNames.end()}));
  task.disabled = fields.flag("disabled");
  task.compute = read_compute(fields, task.key, scope);
  if (const auto* libraries = fields.find("libraries"))
    task.libraries = scope.compute.read_libraries(*libraries);
  add_notebook_libraries(node, scope, task);
  if (const auto* retries = fields.find("max_retries"))
    task.max_retries = static_cast<int>(yaml::read_integer(*retries, -1, INT32_MAX));
  if (const auto* wait = fields.find("min_retry_interval_millis"))
    task.min_retry_interval = std::chrono::milliseconds(yaml::read_integer(*wait, 0, INT32_MAX));
  task.retry_on_timeout = fields.flag("retry_on_timeout");
  task.watch = read_watch(fields);
  return task;
}

void check_task_keys(const std::vector<yaml::NodePtr>& nodes, const std::vector<TaskSpec>& tasks) {
  std::map<std::string, int> lines;
  const auto add = [&](const yaml::Node& task) {
    const yaml::Node& key = *task.at("task_key");
    if (const auto [first, is_new] = lines.emplace(key.scalar, key.place.line); !is_new) {
      reject(key.place, fmt::format("duplicate task_key {}, first given on line {}; rename one",
                                    in_quotes(key.scalar), first->second));
    }
  };
  for (std::size_t at = 0; at < tasks.size(); ++at) {
    add(*nodes[at]);
    if (std::holds_alternative<task::ForEach>(tasks[at].work))
      add(*nodes[at]->at("for_each_task")->at("task"));
  }
}

void check_dependencies(const std::vector<yaml::NodePtr>& nodes, const std::vector<TaskSpec>& tasks) {
  yaml::Keys keys;
  std::map<std::string, std::size_t> positions;
  for (const TaskSpec& task : tasks) positions.emplace(keys.emplace_back(task.key), positions.size());
  std::map<std::string, std::vector<std::string>> edges;
  for (const auto& [node, task] : std::views::zip(nodes, tasks)) {
    std::vector<std::string>& needed = edges[task.key];
    for (const auto& [key, outcome] : task.depends_on) {
      const yaml::Node& written = *node->at("depends_on")->list[needed.size()];
      if (!positions.contains(key)) {
        reject(written.at("task_key")->place, fmt::format("there is no task {} to depend on{}",
                                                          in_quotes(key), yaml::suggestion(key, keys)));
      }
      if (outcome && !std::holds_alternative<task::Condition>(tasks[positions.at(key)].work)) {
        reject(written.at("outcome")->place,
               fmt::format("{} is not a condition task, so it has no outcome; remove this", in_quotes(key)));
      }
      needed.push_back(key);
    }
  }
  if (const std::vector<std::string> cycle = find_cycle(edges); !cycle.empty()) {
    reject(nodes[positions.at(cycle.front())]->at("depends_on")->place,
           fmt::format("these tasks depend on one another in a cycle: {}; remove one dependency",
                       fmt::join(cycle, " -> ")));
  }
}

}  // namespace

std::vector<TaskSpec> read_tasks(const yaml::Node& list, const TaskScope& scope) {
  if (list.items().empty()) reject(list.place, "a job needs at least one task");
  if (list.items().size() > kMaxTasksInJob)
    reject(list.place, fmt::format("these are over the limit of {} tasks in a job", kMaxTasksInJob));
  std::vector<TaskSpec> tasks;
  for (const yaml::NodePtr& task : list.items()) tasks.push_back(read_task(*task, scope, false));
  check_task_keys(list.items(), tasks);
  check_dependencies(list.items(), tasks);
  return tasks;
}

std::vector<const TaskSpec*> all_tasks(const JobSpec& job) {
  std::vector<const TaskSpec*> tasks;
  for (const TaskSpec& task : job.tasks) {
    tasks.push_back(&task);
    if (const auto* loop = std::get_if<task::ForEach>(&task.work)) tasks.push_back(loop->task.get());
  }
  return tasks;
}

std::vector<std::string> find_cycle(const std::map<std::string, std::vector<std::string>>& edges) {
  std::vector<std::string> path;
  std::map<std::string, bool> finished;  // False while a node is on the path.
  const std::function<bool(const std::string&)> leads_round = [&](const std::string& node) {
    const auto [state, is_new] = finished.emplace(node, false);
    if (state->second) return false;
    path.push_back(node);
    if (!is_new || std::ranges::any_of(edges.at(node), std::cref(leads_round))) return true;
    path.pop_back();
    state->second = true;
    return false;
  };
  if (!std::ranges::any_of(std::views::keys(edges), std::cref(leads_round))) return {};
  return {std::ranges::find(path, path.back()), path.end()};
}

}  // namespace firedrill::sim
