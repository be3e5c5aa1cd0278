#include "sim/scenario/jobs/task_reader.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/base/text.hpp"
#include "sim/driver/notebook.hpp"
#include "sim/platform/jobs/references.hpp"
#include "sim/scenario/compute/context.hpp"
#include "sim/scenario/format/format.hpp"
#include "sim/scenario/jobs/cycles.hpp"
#include "sim/scenario/jobs/settings.hpp"
#include "sim/scenario/mistakes.hpp"
#include "sim/scenario/yaml/quantities.hpp"

namespace firedrill::sim {
namespace {

constexpr std::size_t kMaxTasksInJob = 1000;
constexpr std::size_t kMaxTaskKeyLength = 100;
constexpr int kMaxLoopConcurrency = 100;

std::string read_task_key(const yaml::Node& node) {
  const std::string& key = node.text();
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter == '-';
  };
  if (key.empty() || key.size() > kMaxTaskKeyLength || !std::ranges::all_of(key, is_plain)) {
    attempt([&] {
      node.reject_as_not(fmt::format("a task key of 1 to {} letters, digits, _ or -", kMaxTaskKeyLength));
    });
  }
  return key;
}

Dependency read_dependency(const yaml::Node& node) {
  const yaml::Fields fields(node, "a dependency");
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
    reject_use_of(value->text(), value->place,
                  fmt::format("there is no {} under the job's '{}'{}", in_quotes(value->text()),
                              key->scalar == "job_cluster_key" ? "job_clusters" : "environments",
                              yaml::suggestion(value->text(), yaml::Keys(keys.begin(), keys.end()))));
  }
  return Compute{.scope = Compute::Scope::Run, .key = value->text()};
}

task::Condition read_condition_task(const yaml::Node& node) {
  const yaml::Keys& operators = forms::kComparison.choices;
  const yaml::Fields fields(node, "condition_task");
  return {operators[yaml::read_choice(fields.need("op"), operators)], fields.need("left").text(),
          fields.need("right").text()};
}

TaskSpec read_task(const yaml::Node& node, const TaskScope& scope, bool in_loop);

task::ForEach read_for_each_task(const yaml::Node& node, const TaskScope& scope) {
  const yaml::Fields fields(node, "for_each_task");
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
  const yaml::Fields fields(node, "run_job_task");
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
  reject_use_of(key, id.place,
                fmt::format("there is no job {}, and no stand-in for this task{}", in_quotes(key),
                            yaml::suggestion(key, scope.job_keys)));
}

decltype(TaskSpec::work) read_work(const yaml::Node& node, const yaml::Fields& fields, const std::string& key,
                                   const TaskScope& scope, bool in_loop) {
  const yaml::Entry* kind = fields.one_of(forms::kTask.kinds());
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

void read_run_rules(const yaml::Fields& fields, TaskSpec& task) {
  fields.with("run_if", [&](const yaml::Node& rule) {
    task.run_if = static_cast<RunIf>(yaml::read_choice(rule, forms::kRunIf.choices));
  });
  fields.with("max_retries", [&](const yaml::Node& retries) {
    task.max_retries = static_cast<int>(yaml::read_integer(retries, -1, INT32_MAX));
  });
  fields.with("min_retry_interval_millis", [&](const yaml::Node& wait) {
    task.min_retry_interval = std::chrono::milliseconds(yaml::read_integer(wait, 0, INT32_MAX));
  });
  task.disabled = fields.flag("disabled");
  task.retry_on_timeout = fields.flag("retry_on_timeout");
  task.watch = read_watch(fields);
}

TaskSpec read_task(const yaml::Node& node, const TaskScope& scope, bool in_loop) {
  const yaml::Fields fields(node, "a task");
  TaskSpec task{.key = read_task_key(fields.need("task_key"))};
  if (!attempt([&] { task.work = read_work(node, fields, task.key, scope, in_loop); })) {
    doubt(scope.job.key);
    doubt(task.key);
    if (const yaml::NodePtr inner = yaml::find_path(node.at("for_each_task"), {"task", "task_key"}))
      doubt(inner->scalar);
  }
  fields.with("depends_on", [&](const yaml::Node& list) {
    for (const yaml::NodePtr& dependency : list.items()) {
      if (in_loop)
        reject(dependency->place, "a task inside a loop has no dependencies; give them to the for-each task");
      attempt([&] { task.depends_on.push_back(read_dependency(*dependency)); });
    }
  });
  if (!attempt([&] { task.compute = read_compute(fields, task.key, scope); })) doubt(task.key);
  fields.with("libraries",
              [&](const yaml::Node& list) { task.libraries = scope.compute.read_libraries(list); });
  attempt([&] { add_notebook_libraries(node, scope, task); });
  attempt([&] { read_run_rules(fields, task); });
  return task;
}

// A task, and where it is written.
struct WrittenTask {
  const yaml::Node* node;
  TaskSpec spec;
};

void check_task_keys(const std::vector<WrittenTask>& tasks) {
  std::map<std::string, int> lines;
  const auto add = [&](const yaml::Node& task) {
    const yaml::Node& key = *task.at("task_key");
    if (const auto [first, is_new] = lines.emplace(key.scalar, key.place.line); !is_new) {
      note_mistake(key.place, fmt::format("duplicate task_key {}, first given on line {}; rename one",
                                          in_quotes(key.scalar), first->second));
    }
  };
  for (const auto& [node, task] : tasks) {
    add(*node);
    if (std::holds_alternative<task::ForEach>(task.work)) add(*node->at("for_each_task")->at("task"));
  }
}

void check_dependencies(const std::vector<WrittenTask>& tasks) {
  yaml::Keys keys;
  std::map<std::string, const yaml::Node*> nodes;
  std::map<std::string, std::vector<std::string>> edges;
  for (const auto& [node, task] : tasks) nodes.emplace(keys.emplace_back(task.key), node);
  const auto add_edge = [&](const std::string& from, const yaml::Fields& dependency) {
    const yaml::Node& key = dependency.need("task_key");
    if (!nodes.contains(key.text())) {
      reject_use_of(key.text(), key.place,
                    fmt::format("there is no task {} to depend on{}", in_quotes(key.text()),
                                yaml::suggestion(key.text(), keys)));
    }
    edges[from].push_back(key.text());
    const yaml::Node* outcome = dependency.find("outcome");
    if (outcome != nullptr && present(*nodes.at(key.text()), "condition_task") == nullptr) {
      reject_use_of(key.text(), outcome->place,
                    fmt::format("{} is not a condition task, so it has no outcome; remove this",
                                in_quotes(key.text())));
    }
  };
  for (const auto& [key, node] : nodes) {
    edges.try_emplace(key);
    const yaml::Node* list = present(*node, "depends_on");
    if (list == nullptr) continue;
    for (const yaml::NodePtr& dependency : list->list)
      attempt([&] { add_edge(key, {*dependency, "a dependency"}); });
  }
  for (const std::vector<std::string>& cycle : find_cycles(edges)) {
    note_mistake(nodes.at(cycle.front())->at("depends_on")->place,
                 fmt::format("these tasks depend on one another in a cycle: {}; remove one dependency",
                             fmt::join(cycle, " -> ")));
  }
}

}  // namespace

std::vector<TaskSpec> read_tasks(const yaml::Node& list, const TaskScope& scope) {
  if (list.items().empty()) reject(list.place, "a job needs at least one task");
  if (list.items().size() > kMaxTasksInJob)
    reject(list.place, fmt::format("these are over the limit of {} tasks in a job", kMaxTasksInJob));
  std::vector<WrittenTask> written;
  for (const yaml::NodePtr& task : list.items()) {
    if (!attempt([&] { written.push_back({task.get(), read_task(*task, scope, false)}); }))
      yaml::doubt_names_in(*task);
  }
  check_task_keys(written);
  check_dependencies(written);
  std::vector<TaskSpec> tasks;
  for (WrittenTask& task : written) tasks.push_back(std::move(task.spec));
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

}  // namespace firedrill::sim
