// A task that was stopped: at its time limit, or by hand after far longer than it takes when it succeeds.
#include <algorithm>

#include "lab/diagnosis/history/history.hpp"
#include "sim/record/baseline.hpp"

namespace firedrill::lab {
namespace {

// Of its latest success.
std::optional<std::int64_t> usual_ms(const JobHistory& history, const std::string& task_key) {
  for (const int index : history.runs | std::views::reverse) {
    const sim::JobTaskRecord* task = history.run(index).find(task_key);
    if (task != nullptr && !task->attempts.empty() && task->attempts.back().result == sim::Result::Success)
      return whole_ms(task->attempts.back().duration);
  }
  return std::nullopt;
}

// Only a task that is known to be faster has slowed down.
void compare_with_usual(Finding& finding, const sim::AttemptRecord& stopped,
                        std::optional<std::int64_t> usual) {
  if (!usual) {
    finding.cause = "code_error";
    finding.evidence += " It has never succeeded, so nothing shows how long it needs.";
    finding.fixes.insert(finding.fixes.begin(), "If the work does need longer, raise the timeout.");
    return;
  }
  finding.evidence += fmt::format(" Its latest success took {}.", duration_text(*usual));
  const bool too_short = stopped.result == sim::Result::TimedOut && whole_ms(stopped.duration) <= *usual;
  finding.cause = too_short ? "invalid_config" : "sudden_slowdown";
  if (too_short) finding.fixes = {"Raise the timeout above the time that the work takes."};
}

Suspect timeout_suspect(const JobHistory& history, int run, const sim::JobTaskRecord& task, int index) {
  const sim::AttemptRecord& attempt = task.attempts[index];
  const bool had_limit =
      attempt.result == sim::Result::TimedOut || history.run(run).result == sim::Result::TimedOut;
  const bool in_spark = std::ranges::any_of(attempt.application.stages,
                                            [](const auto& stage) { return stage.failure.has_value(); });
  Finding finding{
      .title = fmt::format("Task {} ran until {}", task.task_key,
                           had_limit ? "its timeout stopped it" : "it was cancelled"),
      .evidence = fmt::format("It was stopped after {} in {}, {}.", duration_text(whole_ms(attempt.duration)),
                              run_text(run),
                              in_spark ? "in the middle of a Spark stage" : "with no Spark stage running"),
      .fixes =
          {had_limit
               ? "Set a duration warning below the timeout, so that you hear of it sooner."
               : "Set a timeout, so that a hung run ends, reports a failure and lets the next one start.",
           in_spark ? "Open the stage that was running, and see what its last tasks were doing."
                    : "Find what it was waiting for, such as a source, a lock or a call with no time limit "
                      "of its own."},
      .false_fixes = {had_limit
                          ? "Removing the timeout: a hung task then holds its cluster until someone notices."
                          : "Retries: a task that hangs has not failed, so it is not retried."},
      .place = {.run = run, .task = task.task_key, .attempt = index},
  };
  compare_with_usual(finding, attempt, usual_ms(history, task.task_key));
  // Whatever the stages show comes first, since it says why.
  return {std::move(finding), in_spark ? Urgency::CostsTime : Urgency::HasFailed, 0};
}

}  // namespace

std::optional<Suspect> find_timeout(const JobHistory& history) {
  for (const int index : history.runs | std::views::reverse) {
    const sim::RunRecord& run = history.run(index);
    for (const sim::JobTaskRecord& task : run.tasks) {
      const auto stopped = std::ranges::find_if(task.attempts, [&](const sim::AttemptRecord& attempt) {
        if (attempt.result != sim::Result::Canceled) return attempt.result == sim::Result::TimedOut;
        if (run.result == sim::Result::TimedOut) return true;
        const auto usual = usual_ms(history, task.task_key);
        return usual && sim::is_jump(sim::baseline_of({&*usual, 1}),
                                     whole_ms(attempt.duration) - whole_ms(attempt.setup));
      });
      if (stopped != task.attempts.end())
        return timeout_suspect(history, index, task, static_cast<int>(stopped - task.attempts.begin()));
    }
  }
  return std::nullopt;
}

}  // namespace firedrill::lab
