#include "sim/scenario/dead_events.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "engine/base/check.hpp"
#include "sim/scenario/jobs/task_reader.hpp"
#include "sim/scenario/mistakes.hpp"

namespace firedrill::sim {
namespace {

bool starts_by_itself(const JobSpec& job) { return job.schedule || job.file_arrival || job.continuous; }

// Which jobs may run, by the rules of Story::play() and JobService::begin().
class PossibleRuns {
 public:
  explicit PossibleRuns(const Simulation& simulation) {
    for (const JobSpec& job : simulation.jobs) add_version(job);
    bool is_prompted = std::ranges::any_of(simulation.jobs, starts_by_itself);
    std::set<std::string> called;
    for (const auto& [caller, job] : leads_to_) called.insert(job);
    for (const auto& [when, what] : simulation.events) {
      if (const auto* edit = std::get_if<action::EditJob>(&what)) add_version(edit->job);
      const auto* start = std::get_if<action::StartRun>(&what);
      if (start == nullptr) continue;
      const auto* after = std::get_if<trigger::AfterRun>(&when);
      leads_to_.emplace(after != nullptr ? after->job : "", start->job);
      is_prompted |= after == nullptr && !std::holds_alternative<trigger::AfterAll>(when);
    }
    for (const JobSpec& job : simulation.jobs) {
      if ((!is_prompted && !called.contains(job.key)) || is_doubted(job.key) || is_doubted("run"))
        leads_to_.emplace("", job.key);
    }
    reach("");
  }

  [[nodiscard]] bool may_run(const std::string& job) const { return reached_.contains(job); }

  // Why no program of this task, or of any if `key` is empty, ever runs. Empty if one may.
  [[nodiscard]] std::string why_no_program_runs(const std::string& key) const {
    std::string reason =
        key.empty() ? "no task has a program; use 'at' instead"
                    : fmt::format("task {} does not have a program; use 'at' instead", in_quotes(key));
    for (const JobSpec* job : versions_) {
      if (is_doubted(job->key)) return {};
      for (const TaskSpec* task : all_tasks(*job)) {
        const auto* code = std::get_if<task::Code>(&task->work);
        if (code == nullptr || !code->program || (!key.empty() && task->key != key)) continue;
        if (may_run(job->key) && !task->disabled) return {};
        reason = task->disabled ? fmt::format("task {} is disabled; enable it, or remove the event",
                                              in_quotes(task->key))
                                : never_runs(job->key);
      }
    }
    return reason;
  }

  static std::string never_runs(const std::string& job) {
    return fmt::format(
        "nothing starts job {0}; add an event such as {{run: {1}}}, or give the job a schedule",
        in_quotes(job), job);
  }

 private:
  void add_version(const JobSpec& job) {
    versions_.push_back(&job);
    if (starts_by_itself(job)) leads_to_.emplace("", job.key);
    for (const TaskSpec* task : all_tasks(job)) {
      if (const auto* call = std::get_if<task::RunJob>(&task->work)) leads_to_.emplace(job.key, call->job);
    }
  }

  void reach(const std::string& job) {
    if (!reached_.insert(job).second) return;
    const auto [first, last] = leads_to_.equal_range(job);
    for (const auto& [from, next] : std::ranges::subrange(first, last)) reach(next);
  }

  std::vector<const JobSpec*> versions_;
  std::multimap<std::string, std::string> leads_to_;  // From a job, or from "" for what needs none.
  std::set<std::string> reached_;
};

}  // namespace

std::vector<std::string> reasons_never_to_fire(const Simulation& simulation) {
  const PossibleRuns runs(simulation);
  const Overloaded reason{
      [&](const trigger::Every& every) -> std::string {
        const bool is_too_long =
            !every.routine_from && simulation.until > Duration{} && every.period > simulation.until;
        return is_too_long ? "its first time comes after 'until'; shorten the period, or lengthen 'until'"
                           : "";
      },
      [&](const trigger::AfterRun& after) {
        return runs.may_run(after.job) ? "" : PossibleRuns::never_runs(after.job);
      },
      [&](const trigger::AfterLine& after) { return runs.why_no_program_runs(after.task); },
      [&](const trigger::AtStage& at) { return runs.why_no_program_runs(at.task); },
      [](const auto&) { return std::string(); },
  };
  std::vector<std::string> reasons;
  for (const Event& event : simulation.events) reasons.push_back(std::visit(reason, event.trigger));
  return reasons;
}

}  // namespace firedrill::sim
