#include "sim/spark/scheduler/task_set.hpp"

#include <algorithm>
#include <ranges>

namespace firedrill::sim {

TaskSet::TaskSet(std::shared_ptr<Stage> stage, std::size_t record, const std::vector<int>& partitions)
    : stage_(std::move(stage)), record_(record) {
  for (const int partition : partitions) {
    pending_.push_back(size());
    tasks_.push_back({.partition = partition});
  }
}

std::optional<int> TaskSet::index_of(int partition) const {
  const auto found = std::ranges::lower_bound(tasks_, partition, {}, &Task::partition);
  if (found == tasks_.end() || found->partition != partition) return std::nullopt;
  return static_cast<int>(found - tasks_.begin());
}

std::optional<int> TaskSet::take_pending() {
  while (!pending_.empty()) {
    const int index = pending_.front();
    pending_.pop_front();
    if (!tasks_[index].done && tasks_[index].running == 0) return index;
  }
  return std::nullopt;
}

std::vector<int> TaskSet::next_partitions(std::size_t most) const {
  std::vector<int> partitions;
  for (const int index : pending_ | std::views::take(most)) partitions.push_back(tasks_[index].partition);
  return partitions;
}

void TaskSet::retry(int index) {
  Task& task = tasks_[index];
  if (std::exchange(task.done, false)) --done_;
  task.speculated = false;
  pending_.push_front(index);
}

void TaskSet::mark_done(int index) {
  if (!std::exchange(tasks_[index].done, true)) ++done_;
}

void TaskSet::add_success(Duration duration, std::int64_t records) {
  durations_.push_back(duration);
  total_nanoseconds_ += static_cast<double>(duration.count());
  total_records_ += static_cast<double>(records);
}

Duration TaskSet::median_duration() {
  const auto middle = durations_.begin() + successes() / 2;
  std::ranges::nth_element(durations_, middle);
  return *middle;
}

double TaskSet::records_per_nanosecond() const { return total_records_ / std::max(total_nanoseconds_, 1.0); }

}  // namespace firedrill::sim
