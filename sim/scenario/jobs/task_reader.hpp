#pragma once

#include <map>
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

// The nodes of a cycle, with the first again at the end; empty if there is none. Edges lead to nodes that
// exist.
std::vector<std::string> find_cycle(const std::map<std::string, std::vector<std::string>>& edges);

}  // namespace firedrill::sim
