#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "sim/record/summary.hpp"

namespace firedrill::lab {

struct Figure {
  std::string name;
  sim::Metric::Unit unit = sim::Metric::Unit::Records;
  std::int64_t before = 0;
  std::int64_t after = 0;
};

// Two stages that do the same work, or one that has no counterpart. A stage's attempts count together.
struct StageDiff {
  std::optional<int> before;  // Spark's ids.
  std::optional<int> after;
  std::string name;
  std::vector<Figure> figures;  // Those that differ.
};

// Of the last attempts at a task of the job.
struct TaskDiff {
  std::string key;
  std::string result_before;  // Empty if that run has no such task.
  std::string result_after;
  bool output_differs = false;
  std::vector<Figure> figures;
  std::vector<std::string> settings;  // Lines after "- " or "+ ", as is the plan.
  std::vector<std::string> plan;
  std::vector<StageDiff> stages;

  [[nodiscard]] bool differs() const;
};

std::vector<TaskDiff> diff_runs(const sim::RunRecord& before, const sim::RunRecord& after);

// The sum of a task metric over all of a run's stages.
std::int64_t run_total(const sim::RunRecord& run, std::string_view metric);

}  // namespace firedrill::lab
