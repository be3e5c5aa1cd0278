#include "sim/kernel/strand.hpp"

#include <system_error>
#include <utility>

namespace firedrill::sim {

Strand::Strand(EventLoop& loop, Callback body, Stack stack)
    : loop_(loop), body_(std::move(body)), stack_(stack) {
  loop_.waiting_.push_back(this);
}

Strand::~Strand() {
  interrupted_ = true;
  while (!ended_) {
    try {
      loop_.wait([this] { return ended_; }, false);
    } catch (...) {  // NOLINT(bugprone-empty-catch): a second fault, while the first is on its way out.
    }
  }
}

bool Strand::ready() const {
  return awaited_ == nullptr || (interrupted_ && interruptible_) || (*awaited_)();
}

void Strand::resume() {
  if (thread_) {
    turn_.pass();
  } else if (!start()) {
    return;
  }
  turn_over_.take();
}

bool Strand::start() {
  try {
    thread_.emplace(std::to_underlying(stack_), [this] { run_body(); });
  } catch (const std::system_error&) {
    fault_ = std::current_exception();
    ended_ = true;
  }
  return thread_.has_value();
}

void Strand::run_body() {
  try {
    if (!interrupted_) std::exchange(body_, nullptr)();
  } catch (const Interrupted&) {  // NOLINT(bugprone-empty-catch): it has unwound, as was asked.
  } catch (...) {
    fault_ = std::current_exception();
  }
  ended_ = true;
  turn_over_.pass();
}

void Strand::block(const std::function<bool()>& done, bool interruptible) {
  awaited_ = &done;
  interruptible_ = interruptible;
  loop_.waiting_.push_back(this);
  turn_over_.pass();
  turn_.take();
  if (interrupted_ && interruptible) throw Interrupted();
}

}  // namespace firedrill::sim
