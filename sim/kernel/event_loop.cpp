#include "sim/kernel/event_loop.hpp"

#include <algorithm>

namespace firedrill::sim {

EventLoop::Key EventLoop::schedule(Instant when, Callback callback) {
  const Key key{std::max(when, now_), scheduled_++};
  events_.emplace(key, std::move(callback));
  return key;
}

Timer EventLoop::at(Instant when, Callback callback) { return {*this, schedule(when, std::move(callback))}; }

Timer EventLoop::after(Duration delay, Callback callback) { return at(later(now_, delay), std::move(callback)); }

void EventLoop::run_next() {
  auto event = events_.extract(events_.begin());
  now_ = event.key().first;
  event.mapped()();
}

void EventLoop::run_until(const std::function<bool()>& done) {
  while (!done()) {
    if (events_.empty()) invariant_broken("the simulation waits for something that cannot happen");
    run_next();
  }
  run_for({});
}

void EventLoop::run_for(Duration duration) {
  const Instant end = later(now_, std::max(duration, Duration{}));
  while (!events_.empty() && events_.begin()->first.first <= end) run_next();
  now_ = end;
}

}  // namespace firedrill::sim
