#pragma once

#include <functional>

#include "lab/reading/json_value.hpp"
#include "sim/record/record.hpp"

// The parts of an event log's TaskEnd.
namespace firedrill::lab {

sim::TaskMetrics read_log_metrics(const JsonValue& metrics);
// None for a success.
std::optional<sim::TaskFailure> read_end_reason(const JsonValue& reason,
                                                const std::function<int(std::string_view)>& executor_id);
// Without the JVM's stack frames, and without its middle if it is still long.
std::string brief_message(std::string_view message);

}  // namespace firedrill::lab
