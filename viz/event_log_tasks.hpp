#pragma once

#include <cstdint>
#include <string>

#include "sim/record/json_writer.hpp"
#include "sim/record/record.hpp"

// The task events of a Spark event log.
namespace firedrill::viz {

// What a log calls the record's instants and executors.
struct LogNames {
  const sim::ApplicationRecord& application;
  std::int64_t start_micros;

  [[nodiscard]] std::int64_t time(sim::Instant at) const { return start_micros / 1000 + sim::whole_ms(at); }
  [[nodiscard]] std::string executor(int id) const {
    return application.local ? "driver" : std::to_string(id);
  }
  [[nodiscard]] const std::string& host(int id) const { return application.executors[id].host; }
};

void write_block_manager(sim::JsonWriter& json, const LogNames& names, int executor);

void write_task_start(sim::JsonWriter& json, const LogNames& names, const sim::StageRecord& stage,
                      const sim::TaskRecord& task);
void write_task_end(sim::JsonWriter& json, const LogNames& names, const sim::StageRecord& stage,
                    const sim::TaskRecord& task);
// The second end of a map task whose output was lost.
void write_resubmission(sim::JsonWriter& json, const LogNames& names, const sim::StageRecord& stage,
                        const sim::TaskRecord& task);

}  // namespace firedrill::viz
