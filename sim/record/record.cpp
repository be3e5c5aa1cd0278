#include "sim/record/record.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace firedrill::sim {

std::string_view result_name(Result result) {
  constexpr auto kNames = std::to_array<std::string_view>(
      {"SUCCESS", "FAILED", "TIMEDOUT", "CANCELED", "UPSTREAM_FAILED", "EXCLUDED", "UPSTREAM_CANCELED",
       "DISABLED", "SUCCESS_WITH_FAILURES", "MAXIMUM_CONCURRENT_RUNS_REACHED", "RUNNING"});
  return kNames.at(static_cast<std::size_t>(std::to_underlying(result)));
}

bool is_failure(Result result) {
  using enum Result;
  return result != Success && result != SuccessWithFailures && result != Excluded && result != Disabled &&
         result != Running;
}

JobTaskRecord* RunRecord::find(const std::string& task_key) {
  const auto found = std::ranges::find(tasks, task_key, &JobTaskRecord::task_key);
  return found == tasks.end() ? nullptr : &*found;
}

const JobTaskRecord* RunRecord::find(const std::string& task_key) const {
  return const_cast<RunRecord*>(this)->find(task_key);
}

std::string_view result_name(const TaskRecord& task) {
  if (!task.failure) return task.running ? "RUNNING" : "SUCCESS";
  return task.failure->kind == TaskFailure::Kind::Killed ? "KILLED" : "FAILED";
}

}  // namespace firedrill::sim
