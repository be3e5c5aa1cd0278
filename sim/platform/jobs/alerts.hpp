#pragma once

#include <deque>
#include <map>
#include <string>

#include "sim/platform/workspace.hpp"

namespace firedrill::sim {

// The notifications of one run or one attempt at a task, while it lives. They are recorded, never sent.
class Alerts {
 public:
  // The last two are left out for a run.
  Alerts(Workspace& workspace, const Watch& watch, const RunRecord& run, std::string task = {},
         std::int64_t attempt = 0);

  void started(bool quietly = false);  // Also starts the clock of the duration warning.
  void ended(Result result);
  void observe_backlog(const std::map<std::string, std::int64_t>& backlog);

 private:
  void send(const std::string& event);

  Workspace& workspace_;
  const Watch& watch_;
  const RunRecord& run_;
  std::string task_;
  std::int64_t attempt_;
  Timer warning_;
  std::deque<std::pair<Instant, std::map<std::string, std::int64_t>>> backlogs_;
  std::optional<Instant> backlog_alerted_;
};

}  // namespace firedrill::sim
