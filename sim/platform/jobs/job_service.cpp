#include "sim/platform/jobs/job_service.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/format.h>

#include "sim/platform/jobs/graph.hpp"
#include "sim/platform/jobs/limits.hpp"
#include "sim/platform/jobs/references.hpp"

namespace firedrill::sim {
namespace {

constexpr Duration kLongestInQueue = std::chrono::hours(48);
constexpr int kMaxRunJobDepth = 3;

void add_jobs_run_by(const TaskSpec& task, std::set<std::string>& keys) {
  if (const auto* call = std::get_if<task::RunJob>(&task.work)) keys.insert(call->job);
  if (const auto* loop = std::get_if<task::ForEach>(&task.work)) add_jobs_run_by(*loop->task, keys);
}

JobRecord job_version(const JobSpec& spec, std::int64_t id, Instant now) {
  JobRecord job{.id = id,
                .key = spec.key,
                .name = spec.name,
                .run_as = spec.run_as,
                .tags = spec.tags,
                .changed = now,
                .timeout = spec.watch.timeout};
  for (const TaskSpec& task : spec.tasks) {
    JobRecord::Task& listed = job.tasks.emplace_back(task.key);
    for (const Dependency& dependency : task.depends_on) listed.depends_on.push_back(dependency.task_key);
  }
  return job;
}

}  // namespace

JobService::JobService(Workspace& workspace) : workspace_(workspace) {
  for (const JobSpec& spec : workspace.simulation.jobs) define(spec);
}

void JobService::define(const JobSpec& spec) {
  Job& job = jobs_[spec.key];
  if (job.id == 0) job.id = std::ssize(jobs_);
  job.spec = std::make_shared<const JobSpec>(spec);
  workspace_.record.jobs.push_back(job_version(spec, job.id, workspace_.loop.now()));
}

void JobService::arm(Job& job) {
  job.triggers = std::make_unique<Triggers>(workspace_, job.spec, [this, &job](const std::string& trigger) {
    return request_run(job, trigger, {}) != nullptr;
  });
}

void JobService::begin(bool unprompted) {
  std::set<std::string> children;
  for (const JobSpec& spec : workspace_.simulation.jobs) {
    arm(jobs_.at(spec.key));
    unprompted = unprompted && !spec.schedule && !spec.file_arrival && !spec.continuous;
    for (const TaskSpec& task : spec.tasks) add_jobs_run_by(task, children);
  }
  for (const JobSpec& spec : workspace_.simulation.jobs) {
    if (unprompted && !children.contains(spec.key)) request_run(jobs_.at(spec.key), "ONE_TIME", {});
  }
}

bool JobService::idle() const {
  return std::ranges::all_of(jobs_ | std::views::values, [](const Job& job) {
    return job.queue.empty() && std::ranges::all_of(job.active, &Run::ended);
  });
}

RunRecord* JobService::request_run(Job& job, const std::string& trigger, const TextMap& parameters) {
  if (std::ssize(workspace_.record.runs) >= kMaxRuns) {
    workspace_.notice(fmt::format("No run was started after the first {}, which is the limit.", kMaxRuns));
    return nullptr;
  }
  const JobSpec& spec = *job.spec;
  RunRecord& run =
      workspace_.record.runs.emplace_back(RunRecord{.job = spec.key, .start = workspace_.loop.now()});
  run.id = next_id();
  run.number = job.runs++;
  run.job_id = job.id;
  run.name = spec.name;
  run.run_as = spec.run_as;
  run.trigger = trigger;
  if (trigger == "FILE_ARRIVAL") run.arrival_location = spec.file_arrival->url;
  run.parameters = parameters;
  for (const auto& [name, fallback] : spec.parameters) {
    try {
      run.parameters.try_emplace(name, References{workspace_.simulation.start_micros, run}.fill(fallback));
    } catch (const BadConfiguration& error) {
      workspace_.notice(error.what());
      run.parameters.try_emplace(name, fallback);
    }
  }

  job.queue.push_back({&run, workspace_.loop.after(kLongestInQueue, [this, &job, &run] {
                         dismiss(job, run, Result::MaximumConcurrentRunsReached);
                       })});
  start_queued(job);
  if (!job.queue.empty() && (!spec.queue || spec.max_concurrent_runs == 0))
    dismiss(job, run, Result::MaximumConcurrentRunsReached);
  return &run;
}

void JobService::start_queued(Job& job) {
  job.active.remove_if(std::mem_fn(&Run::ended));
  const auto is_active = [](const Run& run) { return !run.record.ended; };
  while (!job.queue.empty() && std::ranges::count_if(job.active, is_active) < job.spec->max_concurrent_runs) {
    RunRecord& run = *job.queue.front().run;
    job.queue.pop_front();
    run.original.start = workspace_.loop.now();
    run.queued = run.original.start - run.start;
    job.active.emplace_back(workspace_, *this, job.spec, run, std::set<std::string>());
  }
}

// For a run that never leaves the queue.
void JobService::dismiss(Job& job, RunRecord& run, Result result) {
  run.result = result;
  run.queued = run.duration = workspace_.loop.now() - run.start;
  run.original = {.start = workspace_.loop.now(), .result = result};
  run.ended = true;
  Alerts(workspace_, job.spec->watch, run).ended(result);
  job.queue.remove_if([&](const Queued& queued) { return queued.run == &run; });
}

void JobService::run_ended(const RunRecord& run) {
  Job& job = jobs_.at(run.job);
  workspace_.observer->run_ended(run.job);
  start_queued(job);
  if (job.triggers) job.triggers->run_ended();
}

const RunRecord& JobService::start_child(const std::string& job, const TextMap& parameters,
                                         const RunRecord& parent) {
  if (parent.depth >= kMaxRunJobDepth)
    throw BadConfiguration(fmt::format("Jobs run one another more than {} deep.", kMaxRunJobDepth));
  RunRecord* child = request_run(jobs_.at(job), "RUN_JOB_TASK", parameters);
  if (child == nullptr) throw BadConfiguration("The limit on runs has been reached.");
  child->parent = parent.id;
  child->depth = parent.depth + 1;
  return *child;
}

void JobService::cancel(const RunRecord& run) {
  Job& job = jobs_.at(run.job);
  for (Run& active : job.active) {
    if (&active.record == &run && !run.ended) active.cancel();
  }
  const auto queued = std::ranges::find(job.queue, &run, &Queued::run);
  if (queued != job.queue.end()) dismiss(job, *queued->run, Result::Canceled);
}

void JobService::perform(const action::StartRun& request) {
  request_run(jobs_.at(request.job), "ONE_TIME", request.parameters);
}

void JobService::perform(const action::Cancel& request) {
  bool found = false;
  for (const RunRecord& run : workspace_.record.runs) {
    if (run.job != request.job || run.ended) continue;
    cancel(run);
    found = true;
  }
  if (!found) workspace_.notice(fmt::format("There was no active run of {} to cancel.", request.job));
}

void JobService::perform(const action::Repair& request) {
  auto runs = std::views::reverse(workspace_.record.runs);
  const auto run = std::ranges::find_if(runs, [&](const RunRecord& each) {
    return each.job == request.job && (!each.ended || !each.tasks.empty());
  });
  const char* refusal = run == runs.end()                ? "it has not run"
                        : !run->ended                    ? "its run is still active"
                        : run->result == Result::Success ? "its run succeeded"
                                                         : nullptr;
  if (refusal != nullptr) {
    workspace_.record.actions.back().description += " (refused)";
    return workspace_.notice(fmt::format("The repair of {} was refused: {}.", request.job, refusal));
  }
  Job& job = jobs_.at(request.job);
  for (const auto& [name, value] : request.parameters) run->parameters[name] = value;
  run->run_as = job.spec->run_as;
  run->ended = false;
  run->repairs.push_back({.start = workspace_.loop.now()});
  job.active.emplace_back(workspace_, *this, job.spec, *run, tasks_to_repair(*run));
}

void JobService::perform(const action::EditJob& request) {
  define(request.job);
  Job& job = jobs_.at(request.job.key);
  if (job.triggers) job.triggers->follow(job.spec);
  start_queued(job);
}

const action::Flaky* JobService::flakiness(const std::string& job, const std::string& task) const {
  for (const std::string& key : {task, std::string()}) {
    if (const auto found = flaky_.find({job, key}); found != flaky_.end()) return &found->second;
  }
  return nullptr;
}

}  // namespace firedrill::sim
