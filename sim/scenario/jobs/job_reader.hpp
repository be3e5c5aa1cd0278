#pragma once

#include <set>
#include <string>
#include <vector>

#include "sim/platform/simulate.hpp"
#include "sim/scenario/compute/compute_reader.hpp"
#include "sim/scenario/jobs/task_code.hpp"

namespace firedrill::sim {

// Reads a scenario's `program`, `include` and `jobs` into its simulation, and later the edits to them.
class JobReader {
 public:
  // `programs` are from the command line: FILE or TASK=FILE. The simulation has its start and its `until`.
  JobReader(const yaml::Node& root, const yaml::Fields& scenario, Confinement confinement,
            const std::vector<std::string>& programs, ComputeReader& compute, Simulation& simulation);

  // The job with `changes` merged over it as earlier edits left it.
  JobSpec edit(const std::string& job, const yaml::NodePtr& changes);

  // The job that `name` names; without one, the only job, or the only one that has `task`.
  [[nodiscard]] std::string job_named(const yaml::Node* name, const Place& place,
                                      const yaml::Node* task = nullptr) const;
  // The key, once it is seen to be a task's in some version of `job`, or of any job if that is empty.
  [[nodiscard]] std::string task_named(const yaml::Node& key, const std::string& job) const;
  [[nodiscard]] std::string cluster_named(const yaml::Node& key) const;  // A shared one, or a job's.
  // Of the longest program of this task, or of any if `task` is empty.
  [[nodiscard]] int most_lines(const std::string& task) const;
  [[nodiscard]] bool has_all_code() const;  // False if a mistake may have kept a program from being read.
  void check_stand_ins() const;             // Once all edits are read.

 private:
  void gather(const yaml::Node& root, const yaml::Fields& scenario, Confinement& confinement,
              bool has_replacement);
  void replace_programs(const std::vector<std::string>& programs);
  std::string only_task_with_code(const yaml::Keys& tasks, const std::string& given);
  JobSpec read_job(const std::string& key);
  void read_job_settings(const yaml::Fields& fields, JobSpec& job);
  void read_job_clusters(const yaml::Fields& fields, JobSpec& job) const;
  void check_calls() const;
  [[nodiscard]] yaml::Keys task_keys(const std::string& job) const;

  Simulation& simulation_;
  ComputeReader& compute_;
  yaml::Keys keys_;                                          // In the order written.
  std::map<std::string, yaml::NodePtr> definitions_;         // By job.
  std::map<std::string, std::map<std::string, int>> lines_;  // By job and task.
  std::set<std::string> cluster_keys_;
  std::optional<TaskCode> code_;
};

}  // namespace firedrill::sim
