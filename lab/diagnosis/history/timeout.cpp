// A task that was stopped at its time limit ran far longer than whoever set the limit expected.
#include <algorithm>

#include "lab/diagnosis/history/history.hpp"

namespace firedrill::lab {
namespace {

std::string usual_time_text(const JobHistory& history, const std::string& task_key) {
  for (const int index : history.runs | std::views::reverse) {
    const sim::JobTaskRecord* task = history.run(index).find(task_key);
    if (task == nullptr || task->attempts.empty() || task->attempts.back().result != sim::Result::Success)
      continue;
    return fmt::format(" It took {} when it succeeded, in {}.",
                       duration_text(whole_ms(task->attempts.back().duration)), run_text(index));
  }
  return "";
}

Suspect timeout_suspect(const JobHistory& history, int run, const sim::JobTaskRecord& task, int index) {
  const sim::AttemptRecord& attempt = task.attempts[index];
  const bool in_spark = std::ranges::any_of(attempt.application.stages,
                                            [](const auto& stage) { return stage.failure.has_value(); });
  Finding finding{
      .cause = "sudden_slowdown",
      .title = fmt::format("Task {} ran until its timeout stopped it", task.task_key),
      .evidence = fmt::format("It was stopped after {} in {}, {}.{}",
                              duration_text(whole_ms(attempt.duration)), run_text(run),
                              in_spark ? "in the middle of a Spark stage"
                                       : "with no Spark stage running, so it was waiting for something else",
                              usual_time_text(history, task.task_key)),
      .fixes = {in_spark ? "Open the stage that was running, and see what its last tasks were doing."
                         : "Find what it was waiting for, such as a source, a lock or a call with no time "
                           "limit of its own.",
                "Set a duration warning below the timeout, so that you hear of it sooner."},
      .false_fixes = {"Removing the timeout: a hung task then holds its cluster until someone notices."},
      .place = {.run = run, .task = task.task_key, .attempt = index},
  };
  // Whatever the stages show comes first, since it says why.
  return {std::move(finding), in_spark ? Urgency::CostsTime : Urgency::HasFailed, 0};
}

}  // namespace

std::optional<Suspect> find_timeout(const JobHistory& history) {
  for (const int index : history.runs | std::views::reverse) {
    const sim::RunRecord& run = history.run(index);
    const bool whole_run = run.result == sim::Result::TimedOut;
    for (const sim::JobTaskRecord& task : run.tasks) {
      const auto stopped = std::ranges::find_if(task.attempts, [&](const sim::AttemptRecord& attempt) {
        return attempt.result == sim::Result::TimedOut ||
               (whole_run && attempt.result == sim::Result::Canceled);
      });
      if (stopped != task.attempts.end())
        return timeout_suspect(history, index, task, static_cast<int>(stopped - task.attempts.begin()));
    }
  }
  return std::nullopt;
}

}  // namespace firedrill::lab
