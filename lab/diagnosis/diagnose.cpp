#include "lab/diagnosis/diagnose.hpp"

#include <algorithm>
#include <map>

#include "lab/diagnosis/failures/failure.hpp"
#include "lab/diagnosis/history/history.hpp"
#include "lab/diagnosis/stages/stage_view.hpp"

namespace firedrill::lab {
namespace {

std::vector<JobHistory> job_histories(const sim::Record& record) {
  std::vector<JobHistory> histories;
  std::map<std::string_view, std::size_t> positions;
  for (int index = 0; index < std::ssize(record.runs); ++index) {
    const sim::RunRecord& run = record.runs[index];
    if (std::ranges::all_of(run.tasks, [](const auto& task) { return task.attempts.empty(); })) continue;
    const auto [position, is_new] = positions.try_emplace(run.job, histories.size());
    if (is_new) histories.push_back({&record, {}});
    histories[position->second].runs.push_back(index);
  }
  return histories;
}

}  // namespace

std::vector<sim::Finding> diagnose(const sim::Record& record) {
  std::vector<Suspect> suspects;
  for (const JobHistory& history : job_histories(record)) {
    suspects.append_range(explain_failures(history));
    suspects.append_range(examine_stages(history));
    for (const auto rule : {find_slowdown, find_timeout, find_failure_rate}) {
      const auto suspect = rule(history);
      const auto repeats = [&](const Suspect& known) {
        // The catch-all cause stands for many things, so two of it are no repetition.
        return known.finding.cause == suspect->finding.cause && known.finding.cause != "code_error" &&
               known.finding.place.run && record.runs[*known.finding.place.run].job == history.latest().job;
      };
      if (suspect && std::ranges::none_of(suspects, repeats)) suspects.push_back(*suspect);
    }
  }
  std::ranges::stable_sort(
      suspects, {}, [](const Suspect& suspect) { return std::pair(suspect.urgency, -suspect.weight); });
  return suspects | std::views::transform(&Suspect::finding) | std::ranges::to<std::vector>();
}

}  // namespace firedrill::lab
