#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "sim/record/record.hpp"

namespace firedrill::sim {

// A task cannot run as it is defined: Databricks' INVALID_RUN_CONFIGURATION.
struct BadConfiguration : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// What {{job.run_id}} and its kin mean at one place in a run.
struct References {
  std::int64_t start_micros = 0;  // Virtual time zero.
  const RunRecord& run;
  std::string task;  // Empty in a job's own parameters.
  std::string notebook_path;
  const AttemptRecord* attempt = nullptr;
  std::optional<std::string> input;  // Inside a loop, as JSON.

  // An unknown or malformed reference stays as it is. A bad member of a known family throws BadConfiguration.
  [[nodiscard]] std::string fill(std::string_view text) const;
};

// As JSON. For a task inside a loop it is an array, by iteration.
std::optional<std::string> find_task_value(const RunRecord& run, const std::string& task,
                                           const std::string& key);

std::vector<std::string> loop_inputs(
    const std::string& json_array);  // Each as JSON. Throws BadConfiguration.

}  // namespace firedrill::sim
