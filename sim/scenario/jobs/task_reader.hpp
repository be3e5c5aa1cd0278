#pragma once

#include <string>
#include <vector>

#include "sim/scenario/compute/compute_reader.hpp"
#include "sim/scenario/jobs/task_code.hpp"

namespace firedrill::sim {

// What the tasks of one job may name.
struct TaskScope {
  const TaskCode& code;
  const yaml::Keys& job_keys;
  const JobSpec& job;  // With its job clusters.
  ComputeReader& compute;
};

// Their keys are distinct, their dependencies exist, and they form no cycle.
std::vector<TaskSpec> read_tasks(const yaml::Node& list, const TaskScope& scope);

// Also those inside for-each tasks.
std::vector<const TaskSpec*> all_tasks(const JobSpec& job);

}  // namespace firedrill::sim
