#include "sim/platform/jobs/graph.hpp"

#include <algorithm>
#include <map>

namespace firedrill::sim {
namespace {

// The tasks that have one of `sources` among their ancestors.
std::set<std::string> descendants(const RunRecord& run, std::vector<std::string> sources) {
  std::multimap<std::string, std::string> dependants;
  for (const JobTaskRecord& task : run.tasks) {
    for (const std::string& dependency : task.depends_on) dependants.emplace(dependency, task.task_key);
  }
  std::set<std::string> found;
  while (!sources.empty()) {
    const auto [first, last] = dependants.equal_range(sources.back());
    sources.pop_back();
    for (auto edge = first; edge != last; ++edge) {
      if (found.insert(edge->second).second) sources.push_back(edge->second);
    }
  }
  return found;
}

std::vector<std::string> keys_where(const RunRecord& run, bool (*test)(const JobTaskRecord&)) {
  std::vector<std::string> keys;
  for (const JobTaskRecord& task : run.tasks) {
    if (task.loop.empty() && test(task)) keys.push_back(task.task_key);
  }
  return keys;
}

bool has_failed(const JobTaskRecord& task) { return is_failure(task.result); }

}  // namespace

std::optional<Result> judge_run_if(RunIf rule, std::span<const Result> dependencies) {
  const auto count = [&](auto test) {
    return static_cast<std::size_t>(std::ranges::count_if(dependencies, test));
  };
  const std::size_t all = dependencies.size();
  const std::size_t failed = count(is_failure);
  const std::size_t canceled =
      count([](Result each) { return each == Result::Canceled || each == Result::UpstreamCanceled; });
  if (all == 0) return std::nullopt;
  if (count([](Result each) { return each == Result::Excluded || each == Result::Disabled; }) == all)
    return Result::Excluded;

  const auto unless = [](bool runs, Result otherwise) {
    return runs ? std::nullopt : std::optional(otherwise);
  };
  const Result blocked = canceled == failed ? Result::UpstreamCanceled : Result::UpstreamFailed;
  switch (rule) {
    case RunIf::AllSuccess:
    case RunIf::NoneFailed:
      return unless(failed == 0, blocked);
    case RunIf::AtLeastOneSuccess:
      return unless(failed < all, blocked);
    case RunIf::AtLeastOneFailed:
      return unless(failed > 0, Result::Excluded);
    case RunIf::AllFailed:
      return unless(failed == all, Result::Excluded);
    default:
      return std::nullopt;
  }
}

Result result_of_tasks(const RunRecord& run) {
  std::set<std::string> depended_on;
  for (const JobTaskRecord& task : run.tasks)
    depended_on.insert(task.depends_on.begin(), task.depends_on.end());
  const std::vector<std::string> failed = keys_where(run, has_failed);
  if (failed.empty()) return Result::Success;
  const bool leaves_are_sound =
      std::ranges::all_of(failed, [&](const std::string& key) { return depended_on.contains(key); });
  return leaves_are_sound ? Result::SuccessWithFailures : Result::Failed;
}

std::vector<std::string> find_blockers(const RunRecord& run) {
  std::vector<std::string> failed = keys_where(run, [](const JobTaskRecord& task) {
    return task.result == Result::Failed || task.result == Result::TimedOut;
  });
  std::erase_if(failed,
                [below = descendants(run, failed)](const std::string& key) { return below.contains(key); });
  return failed;
}

std::set<std::string> tasks_to_repair(const RunRecord& run) {
  const std::vector<std::string> failed = keys_where(run, has_failed);
  std::set<std::string> keys = descendants(run, failed);
  keys.insert(failed.begin(), failed.end());
  return keys;
}

}  // namespace firedrill::sim
