#pragma once

#include <string>

#include "sim/platform/jobs/run.hpp"

namespace firedrill::sim {

// Decides when one task of a run is tried again. It lives for as long as the task's attempts go on.
class Retries {
 public:
  Retries(Run& run, const TaskSpec& task);
  Retries(const Retries&) = delete;
  Retries& operator=(const Retries&) = delete;
  ~Retries();

  // Takes each attempt once, as it ends. Leaves a notice if a limit ends the retries.
  void judge(const AttemptRecord& attempt);
  [[nodiscard]] bool is_due() const { return is_due_; }
  [[nodiscard]] int count() const { return count_; }

 private:
  void follow_failures(const AttemptRecord& attempt);
  void set_working(bool is_working);
  [[nodiscard]] Instant next_change() const;
  [[nodiscard]] std::string limit_reached() const;  // Empty if none is.

  Run& run_;
  const TaskSpec& task_;
  int count_ = 0;
  bool is_due_ = false;
  bool is_working_ = false;  // As Workspace::working_tasks counts it.
  std::string failure_;      // The last ones in a row that were the same.
  int same_failures_ = 0;
  Instant failing_since_;
};

}  // namespace firedrill::sim
