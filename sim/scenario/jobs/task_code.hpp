#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "sim/platform/jobs/job_spec.hpp"
#include "sim/scenario/user_files.hpp"
#include "sim/scenario/yaml/node.hpp"

namespace firedrill::sim {

// Finds the code of tasks: in the scenario, in the user's files, on the command line, or among `stand_ins`.
class TaskCode {
 public:
  TaskCode(const yaml::Fields& scenario, Confinement confinement);

  // In every version of every task with this key.
  void replace(const std::string& key, const std::filesystem::path& file) { replacements_[key] = file; }

  // `kind` is the task's `notebook_task` or the like, if it has one.
  [[nodiscard]] task::Code read(const std::string& key, const yaml::Fields& task, const yaml::Entry* kind,
                                const Place& place) const;
  [[nodiscard]] bool has_own_stand_in(const std::string& key) const {
    return stand_ins_ && stand_ins_->at(key);
  }
  [[nodiscard]] const yaml::NodePtr& stand_ins() const { return stand_ins_; }

 private:
  [[nodiscard]] yaml::NodePtr stand_in(const std::string& key) const;
  [[nodiscard]] Program written_program(const yaml::Node& node, const std::string& key, bool is_sql) const;
  [[nodiscard]] Program program_in(const std::filesystem::path& file) const;

  void read_given(const yaml::Fields& fields, const std::string& key, bool is_sql, task::Code& code) const;

  Confinement confinement_;
  std::map<std::string, std::filesystem::path> replacements_;
  yaml::NodePtr stand_ins_;
  std::vector<std::filesystem::path> python_path_;
};

}  // namespace firedrill::sim
