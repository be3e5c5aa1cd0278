// The same code fails and succeeds by turns. A fault that lasts until someone mends it gives one unbroken
// spell of failures instead, and a fault of the platform takes every task of a run with it.
#include <algorithm>
#include <set>

#include "lab/diagnosis/failures/failure.hpp"

namespace firedrill::lab {
namespace {

struct Tally {
  std::int64_t attempts = 0;
  std::int64_t failed = 0;
  std::int64_t spells = 0;
  std::int64_t cured_by_retry = 0;
  bool recovered = false;
};

void tally_task(Tally& tally, const JobHistory& history, const std::string& task_key,
                const std::set<const sim::AttemptRecord*>& failed) {
  const sim::AttemptRecord* failing = nullptr;
  std::int64_t spells = 0;
  for (const int run : history.runs) {
    const sim::JobTaskRecord* task = history.run(run).find(task_key);
    if (task == nullptr) continue;
    for (const sim::AttemptRecord& attempt : task->attempts) {
      ++tally.attempts;
      if (failed.contains(&attempt)) {
        ++tally.failed;
        spells += failing == nullptr ? 1 : 0;
        failing = &attempt;
      } else if (failing != nullptr && attempt.result == sim::Result::Success) {
        const bool is_retry = &attempt != &task->attempts.front() && attempt.repair == failing->repair &&
                              attempt.iteration == failing->iteration;
        if (have_same_code(attempt, *failing)) {
          tally.recovered = true;
          tally.cured_by_retry += is_retry ? 1 : 0;
        }
        failing = nullptr;
      }
    }
  }
  tally.spells = std::max(tally.spells, spells);
}

}  // namespace

std::optional<Finding> explain_flaky_task(const JobHistory& history, const std::vector<Failure>& failures) {
  const Failure& last = failures.back();
  if (last.survived || last.stopped_cluster() || last.stage != nullptr) return std::nullopt;
  std::set<const sim::AttemptRecord*> failed;
  std::set<std::string> tasks;
  for (const Failure& failure : failures) {
    failed.insert(failure.attempt);
    tasks.insert(failure.place.task);
  }
  Tally tally;
  for (const std::string& task : tasks) tally_task(tally, history, task, failed);
  const bool passing_outage = tasks.size() == 1 && explain_network(last).has_value();
  if (!tally.recovered || (tally.cured_by_retry == 0 && tally.spells < 2 && !passing_outage))
    return std::nullopt;

  const std::string subject =
      tasks.size() == 1 ? "Task " + last.place.task : fmt::format("Each of {} tasks", tasks.size());
  Finding finding{
      .cause = "unstable",
      .title = subject + " fails now and then, with no change to its code",
      .evidence = fmt::format(
          "{} of {} failed ({}), and the same code succeeded in between or after. The latest, in {}: {}",
          count_text(tally.failed), counted(tally.attempts, "attempt"),
          percent_text(tally.failed, tally.attempts), run_text(last.place.run.value_or(0)), last.quoted()),
      .fixes = {"Give the task a few retries with a pause between them, and make it safe to run twice.",
                "Find what it calls that is unreliable, and mend that: retries hide the rate, and do not "
                "lower it."},
      .false_fixes = {"Repairing each run by hand: it works, and the next run fails just as often.",
                      "A larger cluster: the task does not lack resources."},
      .place = last.place,
  };
  if (tally.cured_by_retry > 0)
    finding.evidence += fmt::format(" A retry cured it {}.", counted(tally.cured_by_retry, "time"));
  return finding;
}

}  // namespace firedrill::lab
