#pragma once

#include <optional>
#include <string>
#include <vector>

#include "lab/diagnosis/history/history.hpp"

// Rules that read an error, and what lay around it.
namespace firedrill::lab {

// What ended an attempt at a job's task, or trouble inside one that Spark got over.
struct Failure {
  sim::FindingPlace place;
  const sim::AttemptRecord* attempt = nullptr;
  const sim::ClusterRecord* cluster = nullptr;
  const sim::StageRecord* stage = nullptr;   // In which a Spark task failed.
  const sim::ProgramError* error = nullptr;  // None unless it ended the attempt.
  std::string text;                          // All that was said about it.
  std::string summary;                       // One line of that.
  bool survived = false;
  bool worked_before = false;  // The same code succeeded in an earlier run.

  [[nodiscard]] bool says(std::initializer_list<std::string_view> phrases) const {
    return mentions(text, phrases);
  }
  [[nodiscard]] bool stopped_cluster() const;  // Its cluster did not start, or was terminated under it.
  [[nodiscard]] bool cluster_code_has(std::initializer_list<std::string_view> phrases) const;
  [[nodiscard]] std::string source_line() const;  // That the traceback ends at, if it is known.
  [[nodiscard]] std::string quoted() const;       // A sentence: the error and where it was raised.
};

std::vector<Failure> failures_in(const JobHistory& history);  // Oldest first.
bool have_same_code(const sim::AttemptRecord& a, const sim::AttemptRecord& b);
bool was_lost(const sim::ExecutorRecord& executor);  // Rather than released.

// Each gives a finding without a place, if the failure is of its kind.
std::optional<Finding> explain_init_script(const Failure& failure);
std::optional<Finding> explain_cloud_capacity(const Failure& failure);
std::optional<Finding> explain_invalid_config(const Failure& failure);
std::optional<Finding> explain_permission(const Failure& failure);
std::optional<Finding> explain_executor_oom(const Failure& failure);
std::optional<Finding> explain_driver_oom(const Failure& failure);
std::optional<Finding> explain_full_disk(const Failure& failure);
std::optional<Finding> explain_library_conflict(const Failure& failure);
std::optional<Finding> explain_missing_file(const Failure& failure);
std::optional<Finding> explain_bad_data(const Failure& failure);
std::optional<Finding> explain_network(const Failure& failure);
std::optional<Finding> explain_lost_executor(const Failure& failure);
std::optional<Finding> explain_code_error(const Failure& failure);  // Takes whatever is left.

// For failures of one kind that come and go with no change of code.
std::optional<Finding> explain_flaky_task(const JobHistory& history, const std::vector<Failure>& failures);

// One for each distinct cause in the job's history, repaired or not.
std::vector<Suspect> explain_failures(const JobHistory& history);

}  // namespace firedrill::lab
