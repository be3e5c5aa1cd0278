#pragma once

#include <utility>

#include "sim/kernel/event_loop.hpp"

namespace firedrill::sim {

// Where one process sleeps. It hands out a callback for each thing that it starts, and is resumed when all
// have been called, or when it is interrupted.
class Waiter {
 public:
  explicit Waiter(EventLoop& loop) : loop_(loop) {}

  [[nodiscard]] Callback expect() {
    expect_arrival();
    return [this] { arrive(); };
  }
  // The same, for those who keep many and have no room for callbacks.
  void expect_arrival() { ++expected_; }
  void arrive() {
    if (--expected_ == 0) wake();
  }

  // For good: every later wait ends at once.
  void interrupt() {
    interrupted_ = true;
    wake();
  }

  [[nodiscard]] bool interrupted() const { return interrupted_; }
  [[nodiscard]] bool ready() const { return interrupted_ || expected_ == 0; }
  void park(Callback resume) { resume_ = std::move(resume); }

 private:
  void wake() {
    if (resume_) loop_.post(std::exchange(resume_, nullptr));
  }

  EventLoop& loop_;
  int expected_ = 0;
  bool interrupted_ = false;
  Callback resume_;
};

}  // namespace firedrill::sim
