#include "sim/kernel/event_loop.hpp"

#include <algorithm>

#include "sim/kernel/strand.hpp"

namespace firedrill::sim {

EventLoop::Key EventLoop::schedule(Instant when, Callback callback) {
  const Key key{std::max(when, now_), scheduled_++};
  events_.emplace(key, std::move(callback));
  return key;
}

Timer EventLoop::at(Instant when, Callback callback) { return {*this, schedule(when, std::move(callback))}; }

Timer EventLoop::after(Duration delay, Callback callback) {
  return at(later(now_, delay), std::move(callback));
}

void EventLoop::run_next() {
  auto event = events_.extract(events_.begin());
  now_ = event.key().first;
  if (elapsed_ != nullptr) *elapsed_ = now_.time_since_epoch();
  event.mapped()();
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
      while (!events_.empty() && events_.begin()->first.first == now_) run_next();
    } while (resume_a_strand());
    if (done()) return;
    if (events_.empty()) invariant_broken("the simulation waits for something that cannot happen");
    run_next();
  }
}

void EventLoop::run_for(Duration duration) {
  const Instant end = later(now_, std::max(duration, Duration{}));
  const Timer alarm = at(end, [] {});
  wait([&] { return now_ >= end; }, end > now_);
}

}  // namespace firedrill::sim
