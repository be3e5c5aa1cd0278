#pragma once

#include <exception>
#include <utility>

#include <boost/asio/awaitable.hpp>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/execution.hpp>
#include <boost/asio/use_awaitable.hpp>

#include "sim/kernel/waiter.hpp"

// Asio coroutines on virtual time. This header is slow to compile: include it only where coroutines are.
namespace firedrill::sim {

// Has Asio run its handlers as events of the loop.
class VirtualExecutor {
 public:
  explicit VirtualExecutor(EventLoop& loop) : loop_(&loop) {}

  void execute(Callback handler) const { loop_->post(std::move(handler)); }
  static constexpr auto query(boost::asio::execution::blocking_t /*property*/) {
    return boost::asio::execution::blocking_t::never;
  }
  friend bool operator==(VirtualExecutor, VirtualExecutor) = default;

 private:
  EventLoop* loop_;
};

template <class Value = void>
using Process = boost::asio::awaitable<Value, VirtualExecutor>;

// Simulated failures are values. An exception is a fault of ours, and leaves through the loop.
inline void spawn(EventLoop& loop, Process<> process) {
  boost::asio::co_spawn(VirtualExecutor(loop), std::move(process), [](const std::exception_ptr& fault) {
    if (fault) std::rethrow_exception(fault);
  });
}

// Until all that the waiter expects has happened. False if it was interrupted.
inline Process<bool> wait(Waiter& waiter) {
  if (!waiter.ready()) {
    const boost::asio::use_awaitable_t<VirtualExecutor> token;
    co_await boost::asio::async_initiate<decltype(token), void()>(
        [&waiter](auto resume) { waiter.park(std::move(resume)); }, token);
  }
  co_return !waiter.interrupted();
}

}  // namespace firedrill::sim
