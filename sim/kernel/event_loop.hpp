#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "sim/kernel/time.hpp"

namespace firedrill::sim {

class Strand;
using Callback = std::move_only_function<void()>;

// Virtual time. Events run in order of their instant, and at one instant in the order they were scheduled.
// The clock jumps from one event to the next, so an idle hour costs nothing.
class EventLoop {
  using Key = std::pair<Instant, std::uint64_t>;

 public:
  // A scheduled event, which is called off when this is destroyed or replaced.
  class Timer {
   public:
    Timer() = default;

   private:
    friend EventLoop;
    struct Cancel {
      Key key;
      void operator()(EventLoop* loop) const { loop->events_.erase(key); }
    };
    Timer(EventLoop& loop, Key key) : loop_(&loop, Cancel{key}) {}
    std::unique_ptr<EventLoop, Cancel> loop_;
  };

  // It keeps `elapsed`, if there is one, equal to the time since zero.
  explicit EventLoop(Duration* elapsed = nullptr) : elapsed_(elapsed) {}

  [[nodiscard]] Instant now() const { return now_; }

  void post(Callback callback) { schedule(now_, std::move(callback)); }
  [[nodiscard]] Timer at(Instant when, Callback callback);  // An instant in the past means now.
  [[nodiscard]] Timer after(Duration delay, Callback callback);

  // Each ends with all events of the last instant run. On a strand they let the others run meanwhile, and
  // may throw Interrupted, unless no time is to pass.
  void run_until(const std::function<bool()>& done) {
    wait(done, true);
  }  // Aborts if nothing can make it so.
  void run_for(Duration duration);

 private:
  friend Strand;
  Key schedule(Instant when, Callback callback);
  void run_next();
  bool resume_a_strand();
  void wait(const std::function<bool()>& done, bool interruptible);

  Instant now_;
  std::uint64_t scheduled_ = 0;
  std::map<Key, Callback> events_;
  Duration* elapsed_;
  std::vector<Strand*> waiting_;
  Strand* running_ = nullptr;
};

using Timer = EventLoop::Timer;

}  // namespace firedrill::sim
