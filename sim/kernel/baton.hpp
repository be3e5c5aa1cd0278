#pragma once

#include <condition_variable>
#include <mutex>

namespace firedrill::sim {

// A binary semaphore between two host threads. The standard library's yields the core before it sleeps, which
// on a busy host costs a whole time slice for each handover.
class Baton {
 public:
  void pass() {
    const std::scoped_lock lock(mutex_);
    passed_ = true;
    changed_.notify_one();
  }
  void take() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return passed_; });
    passed_ = false;
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  bool passed_ = false;
};

}  // namespace firedrill::sim
