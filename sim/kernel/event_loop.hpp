#pragma once

#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "sim/kernel/event_queue.hpp"

namespace firedrill::sim {

class Strand;

// Virtual time. Events run in order of their instant, and at one instant in the order they were scheduled.
// The clock jumps from one event to the next, so an idle hour costs nothing.
class EventLoop {
 public:
  // A scheduled event, which is called off when this is destroyed or replaced.
  class Timer {
   public:
    Timer() = default;

   private:
    friend EventLoop;
    struct Cancel {
      EventQueue::Ticket ticket;
      void operator()(EventQueue* events) const { events->cancel(ticket); }
    };
    Timer(EventQueue& events, EventQueue::Ticket ticket) : events_(&events, Cancel{ticket}) {}
    std::unique_ptr<EventQueue, Cancel> events_;
  };

  // It keeps `elapsed`, if there is one, equal to the time since zero.
  explicit EventLoop(Duration* elapsed = nullptr) : elapsed_(elapsed) {}

  [[nodiscard]] Instant now() const { return events_.now(); }

  void post(Callback callback) { events_.add(now(), std::move(callback)); }
  // An instant in the past means now.
  [[nodiscard]] Timer at(Instant when, Callback callback) {
    return {events_, events_.add(when, std::move(callback))};
  }
  [[nodiscard]] Timer after(Duration delay, Callback callback) {
    return {events_, events_.add(later(now(), delay), std::move(callback))};
  }

  // Each ends with all events of the last instant run. On a strand they let the others run meanwhile, and
  // may throw Interrupted, unless no time is to pass.
  void run_until(const std::function<bool()>& done) {
    wait(done, true);
  }  // Aborts if nothing can make it so.
  void run_for(Duration duration);

 private:
  friend Strand;
  void run_next();
  bool resume_a_strand();
  void wait(const std::function<bool()>& done, bool interruptible);

  EventQueue events_;
  Duration* elapsed_;
  std::vector<Strand*> waiting_;
  Strand* running_ = nullptr;
};

using Timer = EventLoop::Timer;

}  // namespace firedrill::sim
