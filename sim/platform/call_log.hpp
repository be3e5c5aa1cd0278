#pragma once

#include <map>
#include <optional>
#include <string>
#include <tuple>

#include "sim/record/record.hpp"

namespace firedrill::sim {

// Keeps the record of a program's calls, and of which call started each job.
class CallLog {
 public:
  explicit CallLog(ApplicationRecord& record) : record_(record) {}

  void begin(const ProgramCall& call) {
    end();
    const auto [entry, is_new] =
        index_.try_emplace({call.line, call.top_line, call.name, call.file}, record_.calls.size());
    current_ = entry->second;
    if (is_new) {
      record_.calls.push_back({.call = call});
    } else {
      ++record_.calls[entry->second].times;
    }
  }

  void note_command() {
    if (current_) record_.calls[*current_].ran_command = true;
  }

  void end() {
    for (; jobs_seen_ < std::ssize(record_.jobs); ++jobs_seen_) {
      if (current_) record_.calls[*current_].jobs.push_back(jobs_seen_);
    }
  }

 private:
  ApplicationRecord& record_;
  std::map<std::tuple<int, int, std::string, std::string>, std::size_t> index_;
  std::optional<std::size_t> current_;
  int jobs_seen_ = 0;
};

}  // namespace firedrill::sim
