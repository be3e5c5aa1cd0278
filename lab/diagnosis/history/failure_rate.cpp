// A job that fails on and off, whatever the reasons. A repair does not take a failure off the count.
#include <algorithm>

#include <fmt/ranges.h>

#include "lab/diagnosis/history/history.hpp"

namespace firedrill::lab {

std::optional<Suspect> find_failure_rate(const JobHistory& history) {
  constexpr std::size_t kWindow = 10;
  constexpr std::size_t kTooManyFailures = 3;
  const std::span recent = std::span(history.runs).last(std::min(kWindow, history.runs.size()));
  std::vector<int> numbers;
  int last_failed = 0;
  int spells = 0;
  bool was_failing = false;
  for (const int index : recent) {
    const sim::RunRecord& run = history.run(index);
    const bool failed =
        !run.repairs.empty() || run.result == sim::Result::Failed || run.result == sim::Result::TimedOut;
    if (failed) {
      numbers.push_back(index + 1);
      last_failed = index;
      spells += was_failing ? 0 : 1;
    }
    was_failing = failed && run.result != sim::Result::Success;
  }
  if (numbers.size() < kTooManyFailures || spells < 2) return std::nullopt;
  Finding finding{
      .cause = "unstable",
      .title = fmt::format("Job {} fails on and off", history.latest().job),
      .evidence = fmt::format(
          "{} of its last {} failed ({}): runs {}.", numbers.size(), counted(std::ssize(recent), "run"),
          percent_text(std::ssize(numbers), std::ssize(recent)), fmt::join(numbers, ", ")),
      .fixes = {"Read the matrix: one task that keeps failing is that task's problem, and a whole column is "
                "the platform's.",
                "Fix the most frequent cause first, and watch the failure rate."},
      .false_fixes = {"Repairing each run and moving on: the rate stays the same."},
      .place = {.run = last_failed},
  };
  return Suspect{std::move(finding), Urgency::Context, std::ssize(numbers)};
}

}  // namespace firedrill::lab
