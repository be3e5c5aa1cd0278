#include "lab/explore/rare_paths.hpp"

#include <algorithm>
#include <ranges>

namespace firedrill::lab {
namespace {

using Application = sim::ApplicationRecord;
using Task = sim::TaskRecord;
using FailureKind = sim::TaskFailure::Kind;

bool any_task(const Application& application, bool (*matches)(const Task&)) {
  return std::ranges::any_of(application.stages, [&](const sim::StageRecord& stage) {
    return std::ranges::any_of(stage.tasks, matches);
  });
}

bool any_failure_says(const Application& application, std::string_view words) {
  return std::ranges::any_of(
      application.stages | std::views::transform(&sim::StageRecord::tasks) | std::views::join,
      [&](const Task& task) {
        return task.failure &&
               (task.failure->message.contains(words) || task.failure->exception_class.contains(words));
      });
}

bool tree_has(const PlanNode& node, std::string_view words) {
  return node.text.contains(words) ||
         std::ranges::any_of(node.children, [&](const PlanNode& child) { return tree_has(child, words); });
}

bool any_plan_has(const Application& application, std::string_view words) {
  return std::ranges::any_of(application.queries, [&](const sim::QueryRecord& query) {
    return !query.plans.empty() && tree_has(query.plans.back().description.root, words);
  });
}

struct RarePath {
  std::string_view name;
  bool (*reached)(const Application&);
};

constexpr auto kRarePaths = std::to_array<RarePath>({
    {"task_retried",
     [](const Application& run) {
       return any_task(run, [](const Task& task) { return task.attempt > 0 && !task.speculative; });
     }},
    {"write_retried",
     [](const Application& run) {
       return any_task(run,
                       [](const Task& task) { return task.attempt > 0 && task.metrics.output_records > 0; });
     }},
    {"executor_lost",
     [](const Application& run) {
       return any_task(run, [](const Task& task) {
         return task.failure && task.failure->kind == FailureKind::ExecutorLost;
       });
     }},
    {"heartbeat_timeout",
     [](const Application& run) { return any_failure_says(run, "heartbeat timed out"); }},
    {"fetch_failed", [](const Application& run) { return any_failure_says(run, "Failed to connect"); }},
    {"map_output_missing",
     [](const Application& run) { return any_failure_says(run, "MetadataFetchFailed"); }},
    {"map_task_resubmitted",
     [](const Application& run) {
       return any_task(run, [](const Task& task) { return task.resubmitted.has_value(); });
     }},
    {"stage_retried",
     [](const Application& run) {
       return std::ranges::any_of(run.stages, [](const auto& stage) { return stage.attempt > 0; });
     }},
    {"speculation_won",
     [](const Application& run) {
       return any_task(run, [](const Task& task) { return task.speculative && !task.failure; });
     }},
    {"speculation_lost",
     [](const Application& run) {
       return any_task(run, [](const Task& task) { return task.speculative && task.failure; });
     }},
    {"spill",
     [](const Application& run) {
       return any_task(run, [](const Task& task) { return task.metrics.spill_disk_bytes > Bytes{}; });
     }},
    {"out_of_memory", [](const Application& run) { return any_failure_says(run, "OutOfMemoryError"); }},
    {"disk_full", [](const Application& run) { return any_failure_says(run, "No space left"); }},
    {"job_aborted",
     [](const Application& run) {
       return std::ranges::any_of(
           run.jobs, [](const auto& job) { return job.failure && job.failure->contains("aborted"); });
     }},
    {"broadcast_join", [](const Application& run) { return any_plan_has(run, "BroadcastHashJoin"); }},
    {"sort_merge_join", [](const Application& run) { return any_plan_has(run, "SortMergeJoin"); }},
    {"shuffled_hash_join", [](const Application& run) { return any_plan_has(run, "ShuffledHashJoin"); }},
    {"skew_split", [](const Application& run) { return any_plan_has(run, "skew=true"); }},
    {"partitions_coalesced",
     [](const Application& run) { return any_plan_has(run, "AQEShuffleRead coalesced"); }},
    {"local_shuffle_read", [](const Application& run) { return any_plan_has(run, "AQEShuffleRead local"); }},
    {"exchange_reused", [](const Application& run) { return any_plan_has(run, "ReusedExchange"); }},
});

}  // namespace

std::vector<std::string_view> all_rare_paths() {
  return {std::from_range, kRarePaths | std::views::transform(&RarePath::name)};
}

std::vector<std::string> rare_paths_of(const sim::Record& record) {
  std::vector<const Application*> applications;
  for (const sim::RunRecord& run : record.runs) {
    for (const sim::JobTaskRecord& task : run.tasks) {
      for (const sim::AttemptRecord& attempt : task.attempts) applications.push_back(&attempt.application);
    }
  }
  std::vector<std::string> reached;
  for (const RarePath& path : kRarePaths) {
    if (std::ranges::any_of(applications, [&](const Application* each) { return path.reached(*each); }))
      reached.emplace_back(path.name);
  }
  return reached;
}

}  // namespace firedrill::lab
