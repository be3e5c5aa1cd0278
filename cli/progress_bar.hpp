#pragma once

#include <chrono>

#include "sim/platform/progress.hpp"

namespace firedrill::cli {

// One line on standard error, if that is a terminal and the work takes long. It is wiped at the end.
class ProgressBar {
 public:
  ProgressBar() = default;
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  sim::ProgressListener listener();  // Empty without a terminal. It must not outlive the bar.

 private:
  void show(const sim::Progress& progress);

  using Clock = std::chrono::steady_clock;
  Clock::time_point next_ = Clock::now() + std::chrono::milliseconds(500);
  bool is_shown_ = false;
};

}  // namespace firedrill::cli
