#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "sim/platform/simulate.hpp"
#include "sim/scenario/data/tables.hpp"
#include "sim/scenario/jobs/job_reader.hpp"

namespace firedrill::sim {

// What the reader of an action may look at.
struct EventScope {
  Tables& tables;
  JobReader& jobs;
  const ComputeReader& compute;
  const Simulation& simulation;
  // Of the event that is being read, or null. `job` and `cluster` may be written beside its action or inside.
  const yaml::Node* job = nullptr;
  const yaml::Node* cluster = nullptr;
  const yaml::Node* task = nullptr;
  std::map<std::pair<const Dataset*, std::size_t>, std::int64_t> hot_rows;  // Given away so far, by column.
  std::int64_t added_files = 0;  // By the event that is being read, each time that it fires.
};

// Checks each event against the data and the jobs. `then` holds actions without triggers. One with a mistake
// keeps its position, with no trigger and an action that does nothing.
std::vector<Event> read_events(const std::vector<yaml::NodePtr>& events,
                               const std::vector<yaml::NodePtr>& then, EventScope& scope);

// Once the events are read: makes `per_day` data arrive at each midnight.
void add_daily_arrivals(const std::shared_ptr<Tables>& tables, Simulation& simulation);

// An offset such as 2h, or a timestamp, as the time since the scenario's start.
Duration read_moment(const yaml::Node& node, std::int64_t start_micros);

}  // namespace firedrill::sim
