#pragma once

#include <optional>
#include <string>

#include "sim/record/record.hpp"

namespace firedrill::viz {

// What the reader asked to see, as typed. Whatever is left out is chosen for them.
struct Selection {
  std::optional<std::int64_t> run;  // From 1, in the order of the record's runs.
  std::string task;                 // A task key or, with a stage, the index of one of its Spark tasks.
  std::string stage;                // "4", or "4.1" for a retry.

  [[nodiscard]] bool empty() const { return !run && task.empty() && stage.empty(); }
};

// Where a report looks closely. Each is null if there is none, and then so are those after it.
struct Focus {
  const sim::RunRecord* run = nullptr;
  const sim::JobTaskRecord* task = nullptr;
  const sim::AttemptRecord* attempt = nullptr;
  const sim::StageRecord* stage = nullptr;
  std::optional<int> spark_task;
  int run_number = 0;
};

// Unless told otherwise: the first finding's run or the last one; in it a failure before the slowest task,
// and likewise for the stage. Throws InputError if the record has nothing that was selected.
Focus find_focus(const sim::Record& record, const Selection& selection, bool follow_findings);

std::string stage_label(const sim::StageRecord& stage);  // As a selection names it.
bool went_wrong(
    sim::Result result);  // By its own fault: not canceled, skipped or passed down from another task.

}  // namespace firedrill::viz
