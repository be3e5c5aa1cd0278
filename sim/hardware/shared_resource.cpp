#include "sim/hardware/shared_resource.hpp"

#include <algorithm>

namespace firedrill::sim {

Flow SharedResource::start(std::int64_t units, Waiter& waiter) {
  catch_up();
  const Ending flow{served_ + Int128{units} * std::nano::den, started_++, &waiter};
  waiter.expect_arrival();
  flows_.push(flow);
  plan_next_end();
  return {*this, flow.key()};
}

void SharedResource::slow_down(double factor) {
  FD_CHECK(factor > 0);
  catch_up();
  slowdown_ = factor;
  plan_next_end();
}

void SharedResource::catch_up() {
  served_ += Int128{share_} * (loop_.now() - updated_).count();
  updated_ = loop_.now();
}

void SharedResource::plan_next_end() {
  while (!abandoned_.empty() && abandoned_.erase(flows_.top().number) > 0) flows_.pop();
  if (flows_.empty()) {
    share_ = 0;
    next_end_ = {};
    return;
  }
  const std::int64_t users = std::ssize(flows_) - std::ssize(abandoned_);
  const auto fair = static_cast<double>(std::min(flow_limit_, capacity_ / users));
  share_ = static_cast<std::int64_t>(std::clamp(fair / slowdown_, 1.0, 0x1p62));
  const Int128 left = flows_.top().served - served_;
  const Int128 nanoseconds = std::clamp<Int128>((left + share_ - 1) / share_, 0, INT64_MAX);
  next_end_ = loop_.after(Duration{static_cast<std::int64_t>(nanoseconds)}, [this] { end_first_flow(); });
}

void SharedResource::end_first_flow() {
  catch_up();
  const Ending flow = flows_.top();
  flows_.pop();
  last_ended_ = flow.key();
  served_ = std::max(served_, flow.served);  // It falls short only if the clock has stopped at its end.
  plan_next_end();
  flow.waiter->arrive();
}

void SharedResource::abandon(Key key) {
  if (key <= last_ended_) return;
  abandoned_.insert(key.second);
  catch_up();
  plan_next_end();
}

}  // namespace firedrill::sim
