#include "sim/spark/scheduler/dag_scheduler.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/format.h>

namespace firedrill::sim {

DagScheduler::DagScheduler(Environment& environment) : environment_(environment) {
  for (const SparkJobRecord& earlier : record_.jobs) {
    for (const PlannedStage& stage : earlier.stages) next_stage_id_ = std::max(next_stage_id_, stage.id + 1);
  }
  const auto executor_removed = [this](Executor& executor, const ExecutorLoss& loss) {
    if (!environment_.settings.shuffle_service || !executor.node.reachable()) forget_outputs(executor);
    tasks_.executor_lost(executor, loss);
  };
  environment_.client = environment_.executors.join(
      {[this] { tasks_.offer(); }, [this] { return tasks_.running_tasks(); }, executor_removed});
}

int DagScheduler::submit(const Job& job, SparkJobRecord record) {
  const int id = static_cast<int>(record_.jobs.size());
  record.id = id;
  record.start = environment_.loop.now();
  if (job.partitions.empty()) {
    record_.jobs.push_back(std::move(record));
    return id;
  }
  StageState& last = plan(job.stage, record);
  if (job.stage->output == nullptr) {
    last.unfinished.insert(job.partitions.begin(), job.partitions.end());
    record.stages.back().task_count = static_cast<int>(last.unfinished.size());
  }
  record_.jobs.push_back(std::move(record));
  last_stage_of_.emplace(id, last.id);
  advance();
  return id;
}

// Ancestors get their ids first.
DagScheduler::StageState& DagScheduler::plan(const std::shared_ptr<Stage>& stage, SparkJobRecord& job) {
  const auto shared =
      stage->output == nullptr ? stage_of_shuffle_.end() : stage_of_shuffle_.find(stage->output->id);
  StageState* state = shared == stage_of_shuffle_.end() ? nullptr : &stages_.at(shared->second);
  if (state != nullptr && state->jobs.contains(job.id)) return *state;

  std::vector<int> parents;
  for (const std::shared_ptr<Shuffle>& shuffle : stage->parents) {
    const int parent = plan(shuffle->map_stage, job).id;
    if (!std::ranges::contains(parents, parent)) parents.push_back(parent);
  }
  if (state == nullptr) {
    const int id = next_stage_id_++;
    state = &stages_.emplace(id, StageState{.id = id, .stage = stage, .parents = parents}).first->second;
    if (stage->output != nullptr) stage_of_shuffle_.emplace(stage->output->id, id);
  }
  state->jobs.insert(job.id);
  job.stages.push_back({.id = state->id, .task_count = stage->tasks, .parents = std::move(parents)});
  return *state;
}

bool DagScheduler::complete(const StageState& state) const {
  const Shuffle* output = state.stage->output;
  return output == nullptr ? state.unfinished.empty() : environment_.map_outputs.complete(*output);
}

DagScheduler::StageState* DagScheduler::state_of(const TaskSet& set) {
  const auto found = stages_.find(record_.stages[set.record()].id);
  return found == stages_.end() ? nullptr : &found->second;
}

void DagScheduler::advance() {
  std::set<int> visited;
  for (const auto& [job, last] : std::map(last_stage_of_)) {
    StageState& state = stages_.at(last);
    if (complete(state)) {
      end_job(job, std::nullopt);
    } else {
      start_what_can(state, visited);
    }
  }
}

void DagScheduler::start_what_can(StageState& state, std::set<int>& visited) {
  if (state.running || state.held_back || !visited.insert(state.id).second) return;
  bool ready = true;
  for (const int id : state.parents) {
    StageState& parent = stages_.at(id);
    if (complete(parent)) continue;
    ready = false;
    start_what_can(parent, visited);
  }
  if (ready) start_attempt(state);
}

void DagScheduler::start_attempt(StageState& state) {
  const Stage& stage = *state.stage;
  const std::vector<int> partitions = stage.output == nullptr
                                          ? std::ranges::to<std::vector>(state.unfinished)
                                          : environment_.map_outputs.missing(*stage.output);
  const int job = *state.jobs.begin();
  state.running = std::make_shared<TaskSet>(state.stage, record_.stages.size(), partitions);
  record_.stages.push_back({.id = state.id,
                            .attempt = state.attempts++,
                            .job = job,
                            .name = record_.jobs[job].name,
                            .operators = stage.operators,
                            .parents = state.parents,
                            .writes_shuffle = stage.output != nullptr,
                            .task_count = static_cast<int>(partitions.size()),
                            .start = environment_.loop.now(),
                            .hot_key = hot_key_of(stage)});
  environment_.on_stage_progress(state.id, 0);
  hold_back(state, costs::kSubmitStage, [this, &state] { tasks_.submit(state.running); });
}

void DagScheduler::hold_back(StageState& state, Duration delay, Callback then) {
  state.held_back = true;
  state.release = environment_.loop.after(delay, [&state, then = std::move(then)] mutable {
    state.held_back = false;
    then();
  });
}

void DagScheduler::end_attempt(StageState& state, std::optional<std::string> failure) {
  const std::shared_ptr<TaskSet> set = std::exchange(state.running, nullptr);
  if (!set) return;
  state.held_back = false;
  state.release = {};
  tasks_.close(*set);
  StageRecord& record = record_.stages[set->record()];
  record.duration = environment_.loop.now() - record.start;
  record.failure = std::move(failure);
  for (const auto [cost, units] : std::views::enumerate(set->work)) {
    if (units > 0) record.work.emplace_back(price_of(static_cast<Cost>(cost)).name, units);
  }
}

void DagScheduler::end_job(int job, const std::optional<std::string>& failure) {
  last_stage_of_.erase(job);
  SparkJobRecord& record = record_.jobs[job];
  record.duration = environment_.loop.now() - record.start;
  record.failure = failure;
  for (const PlannedStage& planned : record.stages) {
    StageState& state = stages_.at(planned.id);
    state.jobs.erase(job);
    if (!state.jobs.empty()) continue;
    end_attempt(state,
                complete(state) ? std::nullopt : std::optional(failure.value_or("No job needs this stage")));
    if (state.attempts > 0) tasks_.kill_tasks(state.id, failure ? "Stage cancelled" : "Stage finished");
    if (state.stage->output != nullptr) stage_of_shuffle_.erase(state.stage->output->id);
    stages_.erase(planned.id);
  }
}

void DagScheduler::cancel(int job, const std::string& reason) {
  if (!active(job)) return;
  const std::string message = fmt::format("Job {} cancelled {}", job, reason);
  errors_.emplace(job, SparkError(ErrorClass::Spark, "SPARK_JOB_CANCELLED", message));
  end_job(job, message);
}

void DagScheduler::cancel_all(const std::string& reason) {
  while (!last_stage_of_.empty()) cancel(last_stage_of_.begin()->first, reason);
}

std::optional<SparkError> DagScheduler::take_error(int job) {
  const auto entry = errors_.extract(job);
  return entry ? std::optional(entry.mapped()) : std::nullopt;
}

// Spark 4 hands the program a task's own error if it has one, and wraps only the others.
void DagScheduler::abort(StageState& state, const std::string& reason,
                         const std::optional<SparkError>& cause) {
  const std::string message = "Job aborted due to stage failure: " + reason;
  end_attempt(state, message);
  for (const int job : std::set(state.jobs)) {
    errors_.emplace(job, cause.value_or(SparkError(ErrorClass::Spark, "", message)));
    end_job(job, message);
  }
}

void DagScheduler::give_up(TaskSet& set, const std::string& reason, const std::optional<SparkError>& cause) {
  if (StageState* state = state_of(set)) abort(*state, reason, cause);
}

// Only the first attempt to succeed commits, whichever attempt at the stage it belongs to.
void DagScheduler::commit(StageState& state, RunningTask& task) {
  const int partition = task.record.partition;
  const Shuffle* output = state.stage->output;
  const bool first = output == nullptr ? state.unfinished.erase(partition) > 0 : !output->outputs[partition];
  if (first) state.stage->commit(partition, std::move(task.result));
  if (output != nullptr) {
    environment_.map_outputs.add(*output, partition, task.executor.id, std::move(task.shuffle_file));
  }
}

void DagScheduler::task_succeeded(TaskSet& set, RunningTask& task) {
  StageState* const state = state_of(set);
  if (state == nullptr) return;
  try {
    commit(*state, task);
  } catch (const SparkError& error) {
    abort(*state, error.what(), error);
    return;
  }
  if (const std::shared_ptr<TaskSet> current = state->running) {
    if (const auto index = current->index_of(task.record.partition)) current->mark_done(*index);
    environment_.on_stage_progress(state->id, static_cast<double>(current->done()) / current->size());
    if (current->done() < current->size()) return;
    state->failures_in_a_row = 0;
    end_attempt(*state, std::nullopt);
  }
  advance();
}

void DagScheduler::forget_outputs(const Executor& executor) {
  environment_.map_outputs.forget(executor.id);
  if (!environment_.settings.shuffle_service) return;
  for (const Executor& neighbour : environment_.executors.on(executor.node)) {
    environment_.map_outputs.forget(neighbour.id);
  }
}

// The first fetch failure fails the attempt. Its other tasks run on, and their work is kept.
void DagScheduler::fetch_failed(TaskSet& set, const TaskFailure& failure,
                                const std::shared_ptr<Stage>& source) {
  StageState* const state = state_of(set);
  if (state == nullptr || !set.open) return;
  if (const Executor* server = environment_.executors.find(failure.executor)) forget_outputs(*server);
  const int most = environment_.settings.max_stage_attempts;
  if (++state->failures_in_a_row >= most) {
    abort(*state,
          fmt::format("{} {} ({}) has failed the maximum allowable number of times: {}. Most recent failure "
                      "reason: {}",
                      state->stage->output == nullptr ? "ResultStage" : "ShuffleMapStage", state->id,
                      record_.stages[set.record()].name, most, failure.message),
          std::nullopt);
    return;
  }
  end_attempt(*state, failure.message);
  // A shuffle behind a cache becomes a parent only now, when a lost block has to be built again.
  for (const int job : state->jobs) {
    const int parent = plan(source, record_.jobs[job]).id;
    if (!std::ranges::contains(state->parents, parent)) state->parents.push_back(parent);
  }
  hold_back(*state, costs::kResubmitStage, [this] { advance(); });
}

}  // namespace firedrill::sim
