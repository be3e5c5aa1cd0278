// The invariant failure_has_cause. Without it, a simulator that failed every hard run would hold all the
// others.
#include <algorithm>
#include <ranges>

#include <fmt/format.h>

#include "lab/explore/invariants.hpp"

namespace firedrill::lab {
namespace {

using Complaint = std::optional<std::string>;

// How Spark says that it ran out of memory, disk, time or tries. A drawn cluster may cause any of these.
constexpr auto kClusterFailures = std::to_array<std::string_view>({
    "ExecutorLostFailure",
    "has failed the maximum allowable number of times",
    "OutOfMemoryError",
    "No space left on device",
    "spark.driver.maxResultSize",
    "Cannot broadcast the table",
    "Could not execute broadcast",
});

struct NamedAttempt {
  const sim::AttemptRecord* attempt;
  std::string name;
};

std::vector<NamedAttempt> attempts_by_end(const sim::Record& record) {
  std::vector<NamedAttempt> attempts;
  for (const sim::RunRecord& run : record.runs) {
    for (const sim::JobTaskRecord& task : run.tasks) {
      // A loop or a call of another job only passes on the failure of what it ran.
      if (task.kind == "for_each" || task.kind == "run_job") continue;
      for (const sim::AttemptRecord& attempt : task.attempts)
        attempts.push_back(
            {&attempt, fmt::format("task {} in run {} of {}", task.task_key, run.number + 1, run.job)});
    }
  }
  std::ranges::stable_sort(
      attempts, {}, [](const NamedAttempt& each) { return each.attempt->start + each.attempt->duration; });
  return attempts;
}

std::string kind_of(const sim::ProgramError& error) {
  return fmt::format("{} {}", error.type, error.condition);
}

bool is_caused_by_cluster(const sim::AttemptRecord& attempt) {
  if (!attempt.error || attempt.result != sim::Result::Failed ||
      attempt.termination_code != "RUN_EXECUTION_ERROR")
    return true;
  return std::ranges::any_of(kClusterFailures,
                             [&](std::string_view words) { return attempt.error->message.contains(words); });
}

// Once the cluster has ended an attempt, later ones may rightly find its output missing or half made.
Complaint check_errors(const std::vector<NamedAttempt>& attempts, const ErrorKinds& calm) {
  for (const auto& [attempt, name] : attempts) {
    if (!attempt->error && !sim::is_failure(attempt->result)) continue;
    if (is_caused_by_cluster(*attempt)) break;
    if (calm.contains(kind_of(*attempt->error))) continue;
    const std::string& message = attempt->error->message;
    return fmt::format("{} ended with an error that no fault explains and the calm run lacks: {}: {}", name,
                       attempt->error->type, message.substr(0, message.find('\n')));
  }
  return std::nullopt;
}

sim::Instant end_of(const sim::TaskRecord& task) { return task.start + task.duration; }

// The fetch failure that ended a stage's attempt. The driver acts on no other.
struct LostFetch {
  const sim::StageRecord* stage;
  const sim::TaskFailure* failure;
  sim::Instant at;
};

std::vector<LostFetch> lost_fetches(const sim::ApplicationRecord& application) {
  std::vector<LostFetch> fetches;
  for (const sim::StageRecord& stage : application.stages) {
    const auto task = std::ranges::find_if(stage.tasks, [&](const sim::TaskRecord& each) {
      return each.failure && each.failure->kind == sim::TaskFailure::Kind::FetchFailed &&
             end_of(each) == stage.start + stage.duration && stage.failure &&
             stage.failure->ends_with(each.failure->message);
    });
    if (task != stage.tasks.end()) fetches.push_back({&stage, &*task->failure, end_of(*task)});
  }
  return fetches;
}

bool wrote_map_output(const sim::ApplicationRecord& application, int executor, sim::Instant from,
                      sim::Instant until) {
  return std::ranges::any_of(
      application.stages | std::views::transform(&sim::StageRecord::tasks) | std::views::join,
      [&](const sim::TaskRecord& task) {
        return task.executor == executor && task.shuffle_written && !task.failure && end_of(task) >= from &&
               end_of(task) <= until;
      });
}

// One loss explains one failed attempt: after it, the driver knows what is gone and makes it again.
bool repeats(const LostFetch& earlier, const LostFetch& later, const sim::ApplicationRecord& application,
             std::span<const LostFetch> all) {
  const int executor = later.failure->executor;
  if (later.stage->start < earlier.at || earlier.failure->executor != executor) return false;
  if (executor != sim::TaskFailure::kNoExecutor)
    return !wrote_map_output(application, executor, earlier.at, later.at);

  if (earlier.stage->id != later.stage->id || earlier.failure->shuffle != later.failure->shuffle)
    return false;
  const auto in_between = [&](sim::Instant at) { return at >= earlier.at && at <= later.at; };
  const auto was_removed = [&](const sim::ExecutorRecord& each) {
    return each.removed && in_between(*each.removed);
  };
  const auto was_silent = [&](const LostFetch& each) {
    return each.failure->executor != sim::TaskFailure::kNoExecutor && in_between(each.at);
  };
  return std::ranges::none_of(application.executors, was_removed) && std::ranges::none_of(all, was_silent);
}

Complaint check_fetches(const sim::ApplicationRecord& application, bool nodes_can_fall_silent) {
  const std::vector<LostFetch> fetches = lost_fetches(application);
  for (const LostFetch& fetch : fetches) {
    const auto complaint = [&](std::string_view why) {
      return fmt::format("stage {}.{} failed to fetch shuffle {}, {}: {}", fetch.stage->id,
                         fetch.stage->attempt, fetch.failure->shuffle, why, fetch.failure->message);
    };
    const auto was_lost = [&](const sim::ExecutorRecord& each) {
      const int named = fetch.failure->executor;
      return each.removed && *each.removed <= fetch.at &&
             (named == each.id || named == sim::TaskFailure::kNoExecutor);
    };
    if (!nodes_can_fall_silent && std::ranges::none_of(application.executors, was_lost))
      return complaint("though no executor that held it was lost or cut off");
    for (const LostFetch& earlier : fetches) {
      if (&earlier != &fetch && repeats(earlier, fetch, application, fetches))
        return complaint(fmt::format("through a loss that had already failed stage {}.{}", earlier.stage->id,
                                     earlier.stage->attempt));
    }
  }
  return std::nullopt;
}

bool cuts_a_node_off(const sim::Event& event) {
  const auto* strike = std::get_if<sim::action::Strike>(&event.action);
  return strike != nullptr && (std::holds_alternative<sim::action::LoseNode>(strike->fault) ||
                               std::holds_alternative<sim::action::PartitionNetwork>(strike->fault));
}

bool has_spot_node(const sim::ClusterRecord& cluster) {
  return std::ranges::any_of(cluster.nodes, [](const auto& node) { return node.spot; });
}

}  // namespace

ErrorKinds error_kinds_in(const sim::Record& record) {
  ErrorKinds kinds;
  for (const NamedAttempt& each : attempts_by_end(record)) {
    if (each.attempt->error) kinds.insert(kind_of(*each.attempt->error));
  }
  return kinds;
}

std::optional<Violation> check_failures(const Played& played, const ErrorKinds& calm) {
  const std::vector<NamedAttempt> attempts = attempts_by_end(played.record);
  const bool nodes_can_fall_silent =
      std::ranges::any_of(played.scenario.simulation.events, cuts_a_node_off) ||
      std::ranges::any_of(played.record.clusters, has_spot_node);
  Complaint complaint = depends_on_timing(played) ? std::nullopt : check_errors(attempts, calm);
  for (const NamedAttempt& each : attempts) {
    if (!complaint) complaint = check_fetches(each.attempt->application, nodes_can_fall_silent);
  }
  if (!complaint) return std::nullopt;
  return Violation{"failure_has_cause", *complaint};
}

}  // namespace firedrill::lab
