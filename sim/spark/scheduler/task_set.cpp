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
  if (partition < size() && tasks_[partition].partition == partition) return partition;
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
  const auto pass_on = [duration](auto& through, auto& to) {
    through.push(duration);
    to.push(through.top());
    through.pop();
  };
  successes() % 2 == 0 ? pass_on(shorter_half_, longer_half_) : pass_on(longer_half_, shorter_half_);
  total_nanoseconds_ += static_cast<double>(duration.count());
  total_records_ += static_cast<double>(records);
}

double TaskSet::records_per_nanosecond() const { return total_records_ / std::max(total_nanoseconds_, 1.0); }

}  // namespace firedrill::sim
