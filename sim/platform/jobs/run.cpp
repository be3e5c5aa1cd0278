#include "sim/platform/jobs/run.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "sim/platform/jobs/graph.hpp"
#include "sim/platform/jobs/job_service.hpp"

namespace firedrill::sim {
namespace {

const TaskSpec* looped_task(const TaskSpec& task) {
  const auto* loop = std::get_if<task::ForEach>(&task.work);
  return loop != nullptr ? loop->task.get() : nullptr;
}

JobTaskRecord& describe_task(RunRecord& run, const TaskSpec& spec) {
  constexpr std::array kKinds{"code", "condition", "for_each", "run_job"};
  JobTaskRecord& task =
      run.find(spec.key) != nullptr ? *run.find(spec.key) : run.tasks.emplace_back(spec.key);
  task.kind = kKinds[spec.work.index()];
  task.run_if = kRunIfNames[std::to_underlying(spec.run_if)];
  task.depends_on.clear();
  for (const Dependency& dependency : spec.depends_on) task.depends_on.push_back(dependency.task_key);
  if (const auto* code = std::get_if<task::Code>(&spec.work)) task.notebook_path = code->notebook_path;
  return task;
}

}  // namespace

Run::Run(Workspace& shared, JobService& owner, std::shared_ptr<const JobSpec> spec, RunRecord& written,
         std::set<std::string> tasks)
    : workspace(shared),
      service(owner),
      job(std::move(spec)),
      record(written),
      unfinished_(std::move(tasks)) {}

void Run::list_tasks() {
  std::set<std::string> defined;
  for (const TaskSpec& task : job->tasks) {
    if (record.find(task.key) == nullptr) unfinished_.insert(task.key);
    defined.insert(describe_task(record, task).task_key);
    if (const TaskSpec* inner = looped_task(task)) describe_task(record, *inner).loop = task.key;
  }
  // A task that the job has lost can no longer hold the run back.
  for (const std::string& key : std::set(unfinished_)) {
    if (defined.contains(key)) continue;
    record.find(key)->result = Result::Excluded;
    unfinished_.erase(key);
  }
  if (!record.repairs.empty()) record.repairs.back().tasks.assign(unfinished_.begin(), unfinished_.end());
}

void Run::execute() {
  EventLoop& loop = workspace.loop;
  list_tasks();
  alerts.started();
  const Timer timeout =
      job->watch.timeout ? loop.after(*job->watch.timeout, [this] { stop(Result::TimedOut); }) : Timer();
  const auto has_ended = [](const auto& entry) { return entry.second.ended(); };
  while (!stopped_as_) {
    while (start_what_can()) continue;
    release_clusters();
    if (running_.empty()) break;
    loop.run_until([&] { return stopped_as_ || std::ranges::any_of(running_, has_ended); });
    std::erase_if(running_,
                  [&](const auto& entry) { return has_ended(entry) && unfinished_.erase(entry.first) > 0; });
  }
  finish();
}

// True if a task was settled without running, which may free others.
bool Run::start_what_can() {
  bool settled = false;
  for (const TaskSpec& task : job->tasks) {
    const auto is_unfinished = [&](const Dependency& dependency) {
      return unfinished_.contains(dependency.task_key);
    };
    if (!unfinished_.contains(task.key) || running_.contains(task.key) ||
        std::ranges::any_of(task.depends_on, is_unfinished))
      continue;
    if (const std::optional<Result> verdict = verdict_on(task)) {
      record.find(task.key)->result = *verdict;
      if (const TaskSpec* inner = looped_task(task)) record.find(inner->key)->result = *verdict;
      unfinished_.erase(task.key);
      settled = true;
    } else {
      running_.try_emplace(task.key, workspace.loop, [this, &task] { run_task(*this, task); });
    }
  }
  return settled;
}

std::optional<Result> Run::verdict_on(const TaskSpec& task) const {
  if (task.disabled) return Result::Disabled;
  std::vector<Result> results;
  for (const Dependency& dependency : task.depends_on) {
    const JobTaskRecord& upstream = *record.find(dependency.task_key);
    const bool other_branch =
        dependency.outcome && upstream.result == Result::Success && upstream.outcome != dependency.outcome;
    // The branch that was not taken does not run, whatever else its task depends on.
    if (other_branch && task.run_if == RunIf::AllSuccess) return Result::Excluded;
    results.push_back(other_branch ? Result::Excluded : upstream.result);
  }
  return judge_run_if(task.run_if, results);
}

Cluster& Run::job_cluster(const std::string& key) {
  Cluster*& cluster = job_clusters_[key];
  if (cluster == nullptr || cluster->terminated()) {
    ClusterSpec spec = job->job_clusters.at(key);
    if (!record.repairs.empty()) spec.name_suffix = fmt::format("_v{}", record.repairs.size());
    cluster = &workspace.clusters.create(spec, record.id);
  }
  return *cluster;
}

// A job cluster idles through gaps, and stops after the last task that uses it.
void Run::release_clusters() {
  for (const auto& [key, cluster] : job_clusters_) {
    const bool needed = std::ranges::any_of(job->tasks, [&](const TaskSpec& task) {
      const std::optional<Compute>& compute =
          (looped_task(task) != nullptr ? *looped_task(task) : task).compute;
      return unfinished_.contains(task.key) && compute && compute->scope == Compute::Scope::Run &&
             compute->key == key;
    });
    if (!needed) cluster->terminate();
  }
}

void Run::finish() {
  for (const std::string& key : std::exchange(unfinished_, {})) {
    record.find(key)->result = running_.contains(key) ? stopped_as() : Result::UpstreamCanceled;
  }
  while (!running_.empty()) running_.extract(running_.begin());
  release_clusters();

  const Instant now = workspace.loop.now();
  record.result = stopped_as_.value_or(result_of_tasks(record));
  record.blockers = find_blockers(record);
  record.duration = now - record.start;
  record.ended = true;
  PassRecord& pass = record.repairs.empty() ? record.original : record.repairs.back();
  pass.duration = now - pass.start;
  pass.result = record.result;
  alerts.ended(record.result);
  service.run_ended(record);
}

}  // namespace firedrill::sim
