#include "sim/scenario/jobs/job_reader.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sim/scenario/format/format.hpp"
#include "sim/scenario/jobs/bundle.hpp"
#include "sim/scenario/jobs/cycles.hpp"
#include "sim/scenario/jobs/settings.hpp"
#include "sim/scenario/jobs/task_reader.hpp"
#include "sim/scenario/mistakes.hpp"
#include "sim/scenario/yaml/quantities.hpp"

namespace firedrill::sim {
namespace {

constexpr std::size_t kMaxJobs = 200;
constexpr int kMaxConcurrentRuns = 1000;

yaml::NodePtr main_job(const yaml::NodePtr& program, const Place& place) {
  const std::string key(kMainKey);
  yaml::Node tasks{.kind = yaml::Node::Kind::List, .place = place};
  tasks.list.push_back(
      yaml::map_node({{"task_key", yaml::scalar_node(key, place)}, {"program", program}}, place));
  return yaml::map_node(
      {{key, yaml::map_node({{"tasks", std::make_shared<const yaml::Node>(std::move(tasks))}}, place)}},
      place);
}

std::string read_principal(const yaml::Node& node) {
  if (node.is(yaml::Node::Kind::Scalar)) return node.text();
  const yaml::Entry* chosen = yaml::Fields(node, "run_as").one_of(forms::kRunAs.kinds());
  if (chosen == nullptr) reject(node.place, "run_as needs 'service_principal_name' or 'user_name'");
  return chosen->value->text();
}

TextMap read_job_parameters(const std::vector<yaml::NodePtr>& list) {
  TextMap parameters;
  for (const yaml::NodePtr& item : list) {
    const yaml::Fields fields(*item, "a parameter");
    const yaml::Node& name = fields.need("name");
    const yaml::Node* value = fields.find("default");
    if (!parameters.emplace(name.text(), value != nullptr ? value->text() : "").second) {
      reject(name.place, fmt::format("duplicate parameter {}; keep one", in_quotes(name.text())));
    }
  }
  return parameters;
}

int program_lines(const TaskSpec& task) {
  const auto* code = std::get_if<task::Code>(&task.work);
  if (code == nullptr || !code->program) return 0;
  const std::string& source = code->program->source;
  return static_cast<int>(std::ranges::count(source, '\n')) + (source.ends_with('\n') ? 0 : 1);
}

// Also those inside loops. Whatever is malformed is left for the reader of tasks to reject.
void add_written_task_keys(const yaml::NodePtr& job, yaml::Keys& keys) {
  const yaml::NodePtr tasks = yaml::find_path(job, {"tasks"});
  if (!tasks) return;
  for (const yaml::NodePtr& task : tasks->list) {
    const yaml::NodePtr inner = yaml::find_path(task, {"for_each_task", "task"});
    const yaml::NodePtr key = yaml::find_path(inner ? inner : task, {"task_key"});
    if (key && !task->at("condition_task") && !task->at("run_job_task")) keys.push_back(key->scalar);
  }
}

}  // namespace

JobReader::JobReader(const yaml::Node& root, const yaml::Fields& scenario, Confinement confinement,
                     const std::vector<std::string>& programs, ComputeReader& compute, Simulation& simulation)
    : simulation_(simulation), compute_(compute) {
  gather(root, scenario, confinement, !programs.empty());
  code_.emplace(scenario, std::move(confinement));
  attempt([&] { replace_programs(programs); });
  for (const std::string& key : keys_) simulation.jobs.push_back(read_job(key));
  check_calls();
}

// `jobs` is merged over the included jobs, or over the job `main` that `program` stands for.
void JobReader::gather(const yaml::Node& root, const yaml::Fields& scenario, Confinement& confinement,
                       bool has_replacement) {
  const yaml::Node* own = scenario.find("jobs");
  const yaml::Entry* base = scenario.one_of({"program", "include"});
  yaml::NodePtr jobs = yaml::map_node({}, root.place);
  if (base != nullptr && base->key->scalar == "include") {
    jobs = read_bundle_jobs(scenario, confinement, simulation_.notices);
  } else if (base != nullptr) {
    jobs = main_job(base->value, base->key->place);
    if (own != nullptr && (own->entries().size() > 1 || !own->at(kMainKey)))
      attempt([&] { std::ignore = scenario.one_of({"program", "jobs"}); });
  } else if (own == nullptr) {
    if (!has_replacement) note_mistake(root.place, "the scenario needs 'program', 'jobs' or 'include'");
    if (!has_replacement) doubt(kMainKey);
    jobs = main_job(yaml::scalar_node("", root.place), root.place);
  }
  if (own != nullptr) jobs = yaml::merge(jobs, root.at("jobs"));
  if (scenario.find("include") != nullptr) jobs = yaml::checked(jobs, forms::kJobs);

  for (const auto& [key, job] : jobs->present_entries()) {
    definitions_[keys_.emplace_back(key->text())] = job;
    if (keys_.size() > kMaxJobs)
      reject(key->place, fmt::format("this is over the limit of {} jobs", kMaxJobs));
  }
  if (keys_.empty()) reject(jobs->place, "there is no job here; add one, with its 'tasks'");
}

void JobReader::replace_programs(const std::vector<std::string>& programs) {
  yaml::Keys tasks;
  for (const std::string& key : keys_) add_written_task_keys(definitions_.at(key), tasks);
  for (const std::string& given : programs) {
    const std::size_t equals = given.find('=');
    const std::string named = given.substr(0, equals);
    if (equals != std::string::npos && std::ranges::contains(tasks, named)) {
      code_->replace(named, given.substr(equals + 1));
    } else if (equals != std::string::npos && !std::filesystem::exists(given)) {
      throw InputError(fmt::format("--program {}: there is no task {} that runs code{}", given,
                                   in_quotes(named), yaml::suggestion(named, tasks)));
    } else {
      code_->replace(only_task_with_code(tasks, given), given);
    }
  }
}

// Stand-ins do not count if one task has a program.
std::string JobReader::only_task_with_code(const yaml::Keys& tasks, const std::string& given) {
  if (tasks.size() == 1) return tasks.front();
  yaml::Keys with_code;
  for (const std::string& key : keys_) {
    for (const JobSpec job = read_job(key); const TaskSpec* task : all_tasks(job)) {
      if (program_lines(*task) > 0) with_code.push_back(task->key);
    }
  }
  if (with_code.size() == 1) return with_code.front();
  throw InputError(fmt::format("--program {0}: say which task it is for, as in TASK={0}{1}", given,
                               yaml::suggestion("", tasks)));
}

void JobReader::read_job_clusters(const yaml::Fields& fields, JobSpec& job) const {
  const auto add = [&](const yaml::Node& key, ClusterSpec cluster) {
    if (!job.job_clusters.emplace(key.text(), std::move(cluster)).second) {
      reject(key.place, fmt::format("the job already has a cluster or environment {}; rename one",
                                    in_quotes(key.text())));
    }
  };
  const auto read_each = [&](std::string_view key, std::string_view what, const auto& read) {
    fields.with(key, [&](const yaml::Node& list) {
      for (const yaml::NodePtr& item : list.items()) {
        if (!attempt([&] { read(yaml::Fields(*item, what)); })) yaml::doubt_names_in(*item);
      }
    });
  };
  read_each("job_clusters", "a job cluster", [&](const yaml::Fields& entry) {
    const yaml::Node& key = entry.need("job_cluster_key");
    add(key, compute_.read_cluster(entry.need("new_cluster"), key.text()));
  });
  read_each("environments", "an environment", [&](const yaml::Fields& entry) {
    const yaml::Node& key = entry.need("environment_key");
    add(key, compute_.read_serverless(entry.find("spec"), fields.find("performance_target"), key.text()));
  });
}

void JobReader::read_job_settings(const yaml::Fields& fields, JobSpec& job) {
  attempt([&] { job.parameters = read_job_parameters(fields.items("parameters")); });
  job.tags = read_text_map(fields.find("tags"));
  if (const auto* name = fields.find("name")) job.name = name->text();
  if (const auto* principal = fields.find("run_as")) job.run_as = read_principal(*principal);
  if (const auto* limit = fields.find("max_concurrent_runs"))
    job.max_concurrent_runs = static_cast<int>(yaml::read_integer(*limit, 0, kMaxConcurrentRuns));
  if (const auto* queue = fields.find("queue"))
    job.queue = yaml::read_flag(yaml::Fields(*queue, "the queue").need("enabled"));
  job.watch = read_watch(fields);
  for (const char* unmodelled : {"triggers", "environment_variables"}) {
    std::string notice = fmt::format("The '{}' of {} are not modelled.", unmodelled, job.key);
    if (fields.find(unmodelled) != nullptr && !std::ranges::contains(simulation_.notices, notice))
      simulation_.notices.push_back(std::move(notice));
  }
}

JobSpec JobReader::read_job(const std::string& key) {
  JobSpec job{.key = key, .name = key};
  const bool is_whole = attempt([&] {
    const yaml::Fields fields(*definitions_.at(key), "a job");
    attempt([&] { read_job_settings(fields, job); });
    read_job_clusters(fields, job);
    job.tasks = read_tasks(fields.need("tasks"), {*code_, keys_, job, compute_});
    read_job_triggers(fields, simulation_, job);
  });
  if (!is_whole) doubt(key);
  lines_.try_emplace(key);
  for (const TaskSpec* task : all_tasks(job)) {
    int& lines = lines_[key][task->key];
    lines = std::max(lines, program_lines(*task));
    if (task->compute && task->compute->scope != Compute::Scope::Shared)
      cluster_keys_.insert(task->compute->key);
  }
  return job;
}

void JobReader::check_calls() const {
  std::map<std::string, std::vector<std::string>> calls;
  for (const JobSpec& job : simulation_.jobs) {
    std::vector<std::string>& called = calls[job.key];
    for (const TaskSpec* task : all_tasks(job)) {
      if (const auto* call = std::get_if<task::RunJob>(&task->work)) called.push_back(call->job);
    }
  }
  for (const std::vector<std::string>& cycle : find_cycles(calls)) {
    note_mistake(definitions_.at(cycle.front())->place,
                 fmt::format("these jobs run one another in a cycle: {}; remove one run_job_task",
                             fmt::join(cycle, " -> ")));
  }
}

void JobReader::check_stand_ins() const {
  if (!code_->stand_ins()) return;
  for (const yaml::Entry& entry : code_->stand_ins()->map) {
    if (entry.key->scalar != "*") attempt([&] { std::ignore = task_named(*entry.key, ""); });
  }
}

JobSpec JobReader::edit(const std::string& job, const yaml::NodePtr& changes) {
  definitions_.at(job) = yaml::merge(definitions_.at(job), changes);
  return read_job(job);
}

yaml::Keys JobReader::task_keys(const std::string& job) const {
  yaml::Keys keys;
  for (const auto& [key, tasks] : lines_) {
    if (job.empty() || key == job) std::ranges::copy(std::views::keys(tasks), std::back_inserter(keys));
  }
  return keys;
}

std::string JobReader::job_named(const yaml::Node* name, const Place& place, const yaml::Node* task) const {
  if (name != nullptr && definitions_.contains(name->text())) return name->text();
  if (name != nullptr) yaml::reject_unknown(*name, "job", keys_);
  yaml::Keys candidates = keys_;
  if (task != nullptr)
    std::erase_if(candidates, [this, key = task_named(*task, "")](const std::string& job) {
      return !lines_.at(job).contains(key);
    });
  if (candidates.size() == 1) return candidates.front();
  reject(place,
         fmt::format("there are several jobs, so this needs 'job'{}", yaml::suggestion("", candidates)));
}

std::string JobReader::task_named(const yaml::Node& key, const std::string& job) const {
  const auto has_it = [&](const auto& entry) {
    return (job.empty() || entry.first == job) && entry.second.contains(key.text());
  };
  if (std::ranges::any_of(lines_, has_it)) return key.text();
  yaml::reject_unknown(key, "task", task_keys(job));
}

std::string JobReader::cluster_named(const yaml::Node& key) const {
  yaml::Keys keys(cluster_keys_.begin(), cluster_keys_.end());
  for (const ClusterSpec& cluster : simulation_.clusters) keys.push_back(cluster.key);
  if (std::ranges::contains(keys, key.text())) return key.text();
  yaml::reject_unknown(key, "cluster", keys);
}

bool JobReader::has_all_code() const { return std::ranges::none_of(keys_, is_doubted); }

int JobReader::most_lines(const std::string& task) const {
  int most = 0;
  for (const auto& [key, lines] : lines_ | std::views::values | std::views::join) {
    if (task.empty() || key == task) most = std::max(most, lines);
  }
  return most;
}

}  // namespace firedrill::sim
