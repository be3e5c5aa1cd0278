// Gives each failure to the first rule that knows it, and gathers those of one cause into one finding. How
// they are spread over tasks and runs tells a task's own problem from the platform's.
#include <algorithm>
#include <array>
#include <set>

#include "lab/diagnosis/failures/failure.hpp"

namespace firedrill::lab {
namespace {

Finding first_explanation(const Failure& failure) {
  // The more telling signs come first: an executor that ran out of memory is also lost and unreachable.
  constexpr std::array kRules{explain_init_script, explain_cloud_capacity,   explain_invalid_config,
                              explain_permission,  explain_executor_oom,     explain_driver_oom,
                              explain_full_disk,   explain_library_conflict, explain_missing_file,
                              explain_bad_data,    explain_network,          explain_lost_executor,
                              explain_code_error};
  std::optional<Finding> finding;
  for (const auto rule : kRules) {
    if (!finding) finding = rule(failure);
  }
  FD_CHECK(finding.has_value());
  finding->place = failure.place;
  return std::move(*finding);
}

struct FailureGroup {
  Finding finding;                // For the first of them in the latest run that has one.
  std::vector<Failure> failures;  // At most one for each attempt.
};

std::vector<FailureGroup> grouped_failures(const JobHistory& history) {
  std::vector<FailureGroup> groups;
  const sim::AttemptRecord* ended = nullptr;
  for (Failure& failure : failures_in(history)) {
    Finding finding = first_explanation(failure);
    // The failed tries that led up to an error say nothing new, unless they are trouble of another sort.
    if (failure.attempt == ended && failure.stage != nullptr && !failure.says({"ExecutorLostFailure"}))
      continue;
    if (!failure.survived) ended = failure.attempt;
    auto group = std::ranges::find_if(groups, [&](const FailureGroup& known) {
      return known.finding.cause == finding.cause &&
             (known.finding.title == finding.title || known.failures.back().attempt == failure.attempt);
    });
    if (group == groups.end()) {
      groups.push_back({std::move(finding), {std::move(failure)}});
    } else if (group->failures.back().attempt != failure.attempt) {
      if (group->finding.place.run != failure.place.run) group->finding = std::move(finding);
      group->failures.push_back(std::move(failure));
    }
  }
  return groups;
}

std::string spread_text(const JobHistory& history, const std::vector<Failure>& failures) {
  const Failure& last = failures.back();
  const int run = last.place.run.value_or(0);
  std::set<int> runs;
  std::set<std::string_view> tasks;
  std::set<std::string_view> tasks_in_last;
  for (const Failure& failure : failures) {
    runs.insert(failure.place.run.value_or(0));
    tasks.insert(failure.place.task);
    if (failure.place.run == run) tasks_in_last.insert(failure.place.task);
  }
  const auto started =
      std::ranges::count_if(history.run(run).tasks, [](const auto& task) { return !task.attempts.empty(); });
  const std::string when = runs.size() == 1 ? run_text(run)
                                            : fmt::format("{} runs, from {} to {}", runs.size(),
                                                          run_text(*runs.begin()), run_text(run));
  if (last.survived) return history.record->runs.size() == 1 ? "" : fmt::format(" It was seen in {}.", when);
  if (started > 1 && std::ssize(tasks_in_last) == started) {
    return fmt::format(
        " All {} tasks that started failed this way in {}, which points at what they share and not at any "
        "one of them.",
        started, when);
  }
  if (tasks.size() > 1) return fmt::format(" {} tasks failed this way in {}.", tasks.size(), when);
  if (runs.size() > 1) return fmt::format(" Only task {} failed this way, in {}.", last.place.task, when);
  if (failures.size() > 1)
    return fmt::format(" Task {} failed this way {} times in {}.", last.place.task, failures.size(), when);
  return fmt::format(" It ended task {} after {}, in {}.", last.place.task,
                     duration_text(whole_ms(last.attempt->duration)), when);
}

// Empty if it is still failing.
std::string recovery_text(const JobHistory& history, const Failure& last) {
  if (last.survived)
    return last.attempt->result == sim::Result::Success ? " The program went on, and succeeded."
                                                        : " It did not end the program.";
  const sim::JobTaskRecord& task = *history.run(last.place.run.value_or(0)).find(last.place.task);
  if (task.result == sim::Result::Success)
    return task.attempts.back().repair > last.attempt->repair ? " A repair then succeeded."
                                                              : " A retry then succeeded.";
  for (const int later : history.runs) {
    const sim::JobTaskRecord* again =
        later > last.place.run ? history.run(later).find(last.place.task) : nullptr;
    if (again != nullptr && again->result == sim::Result::Success)
      return fmt::format(" The task succeeded again in {}.", run_text(later));
  }
  return "";
}

}  // namespace

std::vector<Suspect> explain_failures(const JobHistory& history) {
  std::vector<Suspect> suspects;
  for (auto& [finding, failures] : grouped_failures(history)) {
    const Failure& last = failures.back();
    const std::string recovery = recovery_text(history, last);
    const bool may_be_chance = finding.cause == "network" || finding.cause == "code_error";
    if (auto flaky = may_be_chance ? explain_flaky_task(history, failures) : std::nullopt) {
      finding = std::move(*flaky);
    } else {
      finding.evidence += spread_text(history, failures) + recovery;
    }
    const auto fatal = std::ranges::count(failures, false, &Failure::survived);
    suspects.push_back(
        {std::move(finding), recovery.empty() ? Urgency::StillFailing : Urgency::HasFailed, fatal});
  }
  return suspects;
}

}  // namespace firedrill::lab
