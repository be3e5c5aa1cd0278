#pragma once

#include <coroutine>
#include <exception>
#include <utility>

#include "sim/kernel/waiter.hpp"

// Coroutines on virtual time.
namespace firedrill::sim {

// A coroutine that starts when it is called, and yields whether its caller may go on. Await it at once.
class [[nodiscard]] Process {
 public:
  struct promise_type {  // NOLINT(readability-identifier-naming): the language's name.
    struct ResumeCaller : std::suspend_always {
      std::coroutine_handle<> caller;
      [[nodiscard]] std::coroutine_handle<> await_suspend(std::coroutine_handle<> /*ended*/) const noexcept {
        return caller;
      }
    };

    Process get_return_object() { return Process(std::coroutine_handle<promise_type>::from_promise(*this)); }
    [[nodiscard]] std::suspend_never initial_suspend() const { return {}; }
    [[nodiscard]] ResumeCaller final_suspend() const noexcept { return {{}, caller}; }
    void return_value(bool value) { going = value; }
    void unhandled_exception() { fault = std::current_exception(); }

    std::coroutine_handle<> caller = std::noop_coroutine();
    std::exception_ptr fault;
    bool going = false;
  };

  // One that had no need to wait, and so costs no frame.
  static Process ended(bool going) { return Process(nullptr, going); }

  Process(Process&& other) noexcept : frame_(std::exchange(other.frame_, nullptr)), going_(other.going_) {}
  Process& operator=(Process&&) = delete;
  ~Process() {
    if (frame_) frame_.destroy();
  }

  [[nodiscard]] bool await_ready() const { return !frame_ || frame_.done(); }
  void await_suspend(std::coroutine_handle<> caller) const { frame_.promise().caller = caller; }
  bool await_resume() const {  // NOLINT(modernize-use-nodiscard): a last step's answer is of no use.
    if (!frame_) return going_;
    if (frame_.promise().fault) std::rethrow_exception(frame_.promise().fault);
    return frame_.promise().going;
  }

 private:
  explicit Process(std::coroutine_handle<promise_type> frame, bool going = false)
      : frame_(frame), going_(going) {}

  std::coroutine_handle<promise_type> frame_;
  bool going_;
};

// Awaited, it lasts until all that the waiter expects has happened. False if it was interrupted.
inline auto wait(Waiter& waiter) {
  struct Wait {
    Waiter& waiter;
    [[nodiscard]] bool await_ready() const { return waiter.ready(); }
    void await_suspend(std::coroutine_handle<> frame) const { waiter.park(frame); }
    [[nodiscard]] bool await_resume() const { return !waiter.interrupted(); }
  };
  return Wait{waiter};
}

// A coroutine that nobody awaits. It frees itself when it ends.
struct Spawned {
  struct promise_type {  // NOLINT(readability-identifier-naming): the language's name.
    [[nodiscard]] Spawned get_return_object() const { return {}; }
    [[nodiscard]] std::suspend_never initial_suspend() const { return {}; }
    [[nodiscard]] std::suspend_never final_suspend() const noexcept { return {}; }
    void return_void() const {}
    void unhandled_exception() const { std::terminate(); }
  };
};

// Runs the process that `start()` returns, after the events that this instant already has.
// Simulated failures are values. An exception is a fault of ours, and leaves through the loop.
template <class Start>
Spawned spawn(EventLoop& loop, Start start) {
  struct Turn : std::suspend_always {
    EventLoop& loop;
    void await_suspend(std::coroutine_handle<> frame) const { loop.post(frame); }
  };
  try {
    co_await Turn{{}, loop};
    co_await start();
  } catch (...) {
    loop.post([fault = std::current_exception()] { std::rethrow_exception(fault); });
  }
}

}  // namespace firedrill::sim
