#include "sim/kernel/event_loop.hpp"

#include <algorithm>

#include "sim/kernel/strand.hpp"

namespace firedrill::sim {

void EventLoop::run_next() {
  Callback event = events_.take();
  if (elapsed_ != nullptr) *elapsed_ = now().time_since_epoch();
  event();
}

bool EventLoop::resume_a_strand() {
  const auto found = std::ranges::find_if(waiting_, &Strand::ready);
  if (found == waiting_.end()) return false;
  Strand& strand = *(running_ = *found);
  waiting_.erase(found);
  strand.resume();
  running_ = nullptr;
  if (strand.fault_) std::rethrow_exception(std::exchange(strand.fault_, nullptr));
  return true;
}

void EventLoop::wait(const std::function<bool()>& done, bool interruptible) {
  if (running_ != nullptr) return running_->block(done, interruptible);
  while (true) {
    do {
      while (events_.has_present()) run_next();
    } while (resume_a_strand());
    if (done()) return;
    if (events_.empty()) invariant_broken("the simulation waits for something that cannot happen");
    run_next();
  }
}

void EventLoop::run_for(Duration duration) {
  const Instant end = later(now(), std::max(duration, Duration{}));
  const Timer alarm = at(end, [] {});
  wait([&] { return now() >= end; }, end > now());
}

}  // namespace firedrill::sim
