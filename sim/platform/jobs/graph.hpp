#pragma once

#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "sim/platform/jobs/job_spec.hpp"
#include "sim/record/record.hpp"

// Databricks' rules over a run's graph of tasks.
namespace firedrill::sim {

// Given how each dependency ended: none if the task runs, else the result that it gets without running.
std::optional<Result> judge_run_if(RunIf rule, std::span<const Result> dependencies);

// Only the leaves decide whether a run has failed.
Result result_of_tasks(const RunRecord& run);
// The tasks that failed by themselves and have no failed ancestor.
std::vector<std::string> find_blockers(const RunRecord& run);
// What a repair runs again: the tasks that were not successful, and all that depend on them.
std::set<std::string> tasks_to_repair(const RunRecord& run);

}  // namespace firedrill::sim
