#include "sim/spark/scheduler/task_scheduler.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "sim/record/summary.hpp"

namespace firedrill::sim {
namespace {

using FailureKind = TaskFailure::Kind;

TaskFailure killed_because(std::string reason) {
  return {.kind = FailureKind::Killed, .message = std::move(reason), .counts = false};
}

}  // namespace

TaskScheduler::TaskScheduler(Environment& environment, Listener& listener)
    : environment_(environment), listener_(listener), offer_order_(environment.random.derive("offers")) {
  for (const StageRecord& earlier : environment.record.stages) next_task_id_ += std::ssize(earlier.tasks);
}

void TaskScheduler::submit(std::shared_ptr<TaskSet> set) {
  const auto priority = [this](const std::shared_ptr<TaskSet>& each) {
    return std::pair(record_of(*each).job, record_of(*each).id);
  };
  const auto place = std::ranges::upper_bound(open_sets_, priority(set), {}, priority);
  record_of(*set).tasks.reserve(set->size());
  open_sets_.insert(place, std::move(set));
  offer_soon();
}

void TaskScheduler::close(TaskSet& set) {
  set.open = false;
  environment_.lookahead.discard(*set.stage());
  std::erase_if(open_sets_, [&](const auto& each) { return each.get() == &set; });
  if (open_sets_.empty()) next_speculation_ = {};
}

int TaskScheduler::pending_tasks() const {
  int count = 0;
  for (const auto& set : open_sets_) count += set->pending();
  return count;
}

std::vector<Executor*> TaskScheduler::shuffled_offers() {
  std::vector<Executor*> offers = environment_.executors.with_free_slots();
  for (std::size_t last = 0; last < offers.size(); ++last) {
    std::swap(offers[last], offers[offer_order_.below(last + 1)]);
  }
  return offers;
}

// Each pass gives an executor one task, which spreads a small stage over the cluster.
void TaskScheduler::offer() {
  if (pending_tasks() > 0) {
    std::vector<Executor*> offers = shuffled_offers();
    for (const std::shared_ptr<TaskSet>& set : open_sets_) {
      while (set->pending() > 0 && !offers.empty()) {
        for (Executor* executor : offers) {
          if (executor->free_slots > 0 && !launch_next(set, *executor)) break;
        }
        std::erase_if(offers, [](const Executor* executor) { return executor->free_slots == 0; });
      }
    }
  }
  if (environment_.settings.speculation) speculate();
}

bool TaskScheduler::launch_next(const std::shared_ptr<TaskSet>& set, Executor& offered) {
  const std::optional<int> index = set->take_pending();
  if (!index) return false;
  Lookahead& lookahead = environment_.lookahead;
  lookahead.foresee(*set->stage(), set->next_partitions(lookahead.wanted(*set->stage())));
  TaskResult result = lookahead.take(*set->stage(), (*set)[*index].partition);

  Executor* chosen = &offered;
  for (const work::Step& step : result.profile.steps) {
    const auto* cached = std::get_if<work::ReadCache>(&step);
    Executor* holder = cached == nullptr
                           ? nullptr
                           : environment_.executors.holder_of(environment_.own(cached->block), *chosen);
    if (holder != nullptr && holder->free_slots > 0) chosen = holder;
  }
  launch(set, *index, *chosen, std::move(result));
  return true;
}

void TaskScheduler::launch(const std::shared_ptr<TaskSet>& set, int index, Executor& executor,
                           TaskResult result) {
  TaskSet::Task& state = (*set)[index];
  StageRecord& stage = record_of(*set);
  const TaskRecord record{.id = next_task_id_++,
                          .index = index,
                          .partition = state.partition,
                          .attempt = state.launches++,
                          .executor = executor.id,
                          .speculative = state.running++ > 0,
                          .start = environment_.loop.now()};
  const RandomStream random =
      environment_.random.derive("tasks").derive(stage.id).derive(record.partition).derive(record.attempt);
  auto task = std::make_shared<RunningTask>(set->stage(), executor, std::move(result), random,
                                            Waiter(environment_.loop), record);
  environment_.executors.take_slot(executor);
  running_.emplace_hint(running_.end(), record.id, Launched{set, task, stage.tasks.size()});
  stage.tasks.push_back(record);
  replay(environment_, std::move(task), [this, id = record.id] { finish(id); });
}

void TaskScheduler::finish(std::int64_t id) {
  const auto [set, task, position] = std::move(running_.extract(id).mapped());
  TaskRecord& record = task->record;
  record.duration = environment_.loop.now() - record.start;
  if (const Shuffle* output = set->stage()->output) record.shuffle_written = output->id;
  environment_.executors.free_slot(task->executor);
  --(*set)[record.index].running;
  offer_soon();

  const auto& limit = environment_.settings.max_result_size;
  const bool returns_rows = !record.failure && set->stage()->output == nullptr;
  if (returns_rows) set->result_size += record.metrics.result_bytes;
  const bool too_large = returns_rows && limit && set->result_size > *limit;
  if (too_large) record.failure = killed_because("Tasks result size has exceeded maxResultSize");
  record_of(*set).tasks[position] = record;

  if (too_large) {
    listener_.give_up(
        *set,
        fmt::format("Total size of serialized results of {} tasks ({}) is bigger than "
                    "spark.driver.maxResultSize ({})",
                    set->successes() + 1, spark_size_text(set->result_size), spark_size_text(*limit)),
        std::nullopt);
  } else if (!record.failure) {
    succeed(*set, *task);
  } else if (record.failure->kind == FailureKind::FetchFailed) {
    listener_.fetch_failed(*set, *record.failure, task->unfetched);
  } else {
    count_failure(*set, *task);
  }
}

void TaskScheduler::succeed(TaskSet& set, RunningTask& task) {
  const TaskRecord& record = task.record;
  set.mark_done(record.index);
  set.add_success(record.duration, record.metrics.input_records + record.metrics.shuffle_read_records);
  std::ranges::transform(set.work, task.work, set.work.begin(), std::plus{});
  if (set[record.index].running > 0) {
    end_tasks(
        [&](const Launched& other) {
          return other.set.get() == &set && other.task->record.index == record.index;
        },
        killed_because("another attempt succeeded"));
  }
  listener_.task_succeeded(set, task);
}

void TaskScheduler::count_failure(TaskSet& set, const RunningTask& task) {
  const TaskRecord& record = task.record;
  TaskSet::Task& state = set[record.index];
  if (!set.open || state.done || !record.failure) return;
  if (!record.failure->counts || ++state.failures < environment_.settings.max_task_failures) {
    set.retry(record.index);
    return;
  }
  const StageRecord& stage = record_of(set);
  const std::string executor = environment_.settings.local ? "driver" : std::to_string(record.executor);
  listener_.give_up(
      set,
      fmt::format("Task {0} in stage {1}.{2} failed {3} times, most recent failure: Lost task "
                  "{0}.{4} in stage {1}.{2} (TID {5}) ({6} executor {7}): {8}",
                  record.index, stage.id, stage.attempt, state.failures, record.attempt, record.id,
                  task.executor.node.host(), executor, failure_text(*record.failure)),
      task.error);
}

// All are marked first, so that one's failure aborting the job does not change how the others ended.
void TaskScheduler::end_tasks(const std::function<bool(const Launched&)>& chosen,
                              const TaskFailure& failure) {
  std::vector<std::int64_t> ids;
  for (const auto& [id, launched] : running_) {
    if (!chosen(launched)) continue;
    ids.push_back(id);
    RunningTask& task = *launched.task;
    if (task.waiter.interrupted()) continue;
    task.waiter.interrupt();
    task.error.reset();
    task.record.failure = failure;
  }
  for (const std::int64_t id : ids) {
    if (running_.contains(id)) finish(id);
  }
}

void TaskScheduler::kill_tasks(int stage, const std::string& reason) {
  end_tasks([&](const Launched& launched) { return record_of(*launched.set).id == stage; },
            killed_because(reason));
}

void TaskScheduler::executor_lost(const Executor& executor, const ExecutorLoss& loss) {
  end_tasks([&](const Launched& launched) { return &launched.task->executor == &executor; },
            {.kind = FailureKind::ExecutorLost,
             .message = loss.reason,
             .executor = executor.id,
             .counts = loss.caused_by_tasks});
  for (const auto& set : open_sets_) {
    if (set->stage()->output != nullptr) rerun_lost_maps(*set);
  }
  offer_soon();
}

void TaskScheduler::rerun_lost_maps(TaskSet& set) {
  for (TaskRecord& task : record_of(set).tasks | std::views::reverse) {
    if (task.failure || !set[task.index].done) continue;
    if (environment_.map_outputs.has(*set.stage()->output, task.partition)) continue;
    task.resubmitted = environment_.loop.now();
    set.retry(task.index);
  }
}

}  // namespace firedrill::sim
