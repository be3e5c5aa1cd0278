#pragma once

#include <optional>
#include <span>
#include <vector>

#include "lab/diagnosis/suspect.hpp"

// Rules that compare a job's runs with each other.
namespace firedrill::lab {

// The runs of one job in which a task started.
struct JobHistory {
  const sim::Record* record = nullptr;
  std::vector<int> runs;  // Index the record's. At least one, oldest first.

  [[nodiscard]] const sim::RunRecord& run(int index) const { return record->runs[index]; }
  [[nodiscard]] const sim::RunRecord& latest() const { return run(runs.back()); }
};

// A run that succeeded without a repair, and so shows how long the job takes.
struct TimedRun {
  int index = 0;
  const sim::RunRecord* run = nullptr;
  std::int64_t ms = 0;
};

// What differs between a normal run and a slower one.
struct Change {
  sim::FindingPlace place;  // The task that gained most time.
  std::string text;         // Sentences, each with a space before it.
};
Change change_between(const sim::Record& record, const TimedRun& before, const TimedRun& after);

// Each is given at least three runs, and reports only a slowness that lasts to the last of them.
std::optional<Suspect> find_sudden_slowdown(const sim::Record& record, std::span<const TimedRun> runs);
std::optional<Suspect> find_gradual_slowdown(const sim::Record& record, std::span<const TimedRun> runs);
std::optional<Suspect> find_slowdown(const JobHistory& history);  // Whichever of the two fits.

std::optional<Suspect> find_timeout(const JobHistory& history);
std::optional<Suspect> find_failure_rate(const JobHistory& history);

}  // namespace firedrill::lab
