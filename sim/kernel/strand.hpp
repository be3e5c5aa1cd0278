#pragma once

#include <exception>
#include <functional>
#include <optional>

#include "engine/base/limits.hpp"
#include "engine/host/thread.hpp"
#include "sim/kernel/baton.hpp"
#include "sim/kernel/event_loop.hpp"

namespace firedrill::sim {

// Thrown from a strand's wait when the strand is being destroyed. Catch it only to throw it on.
struct Interrupted {};

// Straight-line code that waits on virtual time through EventLoop::run_until and run_for: a driver, a job's
// run. It cannot be a coroutine, since the engine and a Python process sit on its stack.
//
// Each strand has a host thread, but only one thread runs at a time and the loop decides which, so there is
// no race and no host timing. Strands run between instants, in the order in which they began to wait.
class Strand {
 public:
  // What the body does decides its stack. A job may have thousands of strands.
  enum class Stack : std::uint32_t {
    Waiting = 256U << 10U,
    Installing = 2U << 20U,
    Program = limits::kStackBytes
  };

  Strand(EventLoop& loop, Callback body, Stack stack = Stack::Waiting);  // It starts at this instant.
  Strand(const Strand&) = delete;
  Strand& operator=(const Strand&) = delete;
  ~Strand();  // Unwinds the body if it has not ended.

  [[nodiscard]] bool ended() const { return ended_; }

 private:
  friend EventLoop;
  [[nodiscard]] bool ready() const;
  void resume();  // On the loop's thread. Returns when the strand waits or ends.
  void block(const std::function<bool()>& done, bool interruptible);
  bool start();
  void run_body();

  EventLoop& loop_;
  Callback body_;
  Stack stack_;
  const std::function<bool()>* awaited_ = nullptr;
  bool interruptible_ = false;
  bool interrupted_ = false;
  bool ended_ = false;
  std::exception_ptr fault_;
  Baton turn_;
  Baton turn_over_;
  std::optional<host::Thread> thread_;
};

}  // namespace firedrill::sim
