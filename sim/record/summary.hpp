#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "sim/record/record.hpp"

namespace firedrill::sim {

// A column of a stage's task table.
struct Metric {
  enum class Unit { Milliseconds, Records, Size };
  std::string_view name;  // As in the record's JSON: "shuffle_read_bytes".
  Unit unit;
  std::int64_t (*of)(const TaskRecord& task);
};
std::span<const Metric> task_metrics();

struct Summary {
  std::int64_t min = 0;
  std::int64_t p25 = 0;
  std::int64_t median = 0;
  std::int64_t p75 = 0;
  std::int64_t max = 0;
  std::int64_t total = 0;
};

// As the Spark UI computes it: over successful tasks, without interpolation. Zeros if there are none.
Summary summarize(const StageRecord& stage, const Metric& metric);

// As the driver's log puts it.
std::string failure_text(const TaskFailure& failure);

}  // namespace firedrill::sim
