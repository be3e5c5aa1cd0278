#pragma once

#include "sim/platform/simulate.hpp"
#include "sim/scenario/yaml/node.hpp"

// The parts of a job's definition that need nothing else of it.
namespace firedrill::sim {

TextMap read_text_map(const yaml::Node* node);  // Null gives an empty one, and an empty value empty text.

// The timeout, health rules and notifications of a job or a task.
Watch read_watch(const yaml::Fields& fields);

// A job's `schedule`, `trigger` and `continuous`. Takes the start and `until` from `simulation`.
void read_job_triggers(const yaml::Fields& fields, const Simulation& simulation, JobSpec& job);

}  // namespace firedrill::sim
