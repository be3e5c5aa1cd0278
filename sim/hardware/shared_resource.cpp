#include "sim/hardware/shared_resource.hpp"

#include <algorithm>

namespace firedrill::sim {

Flow SharedResource::start(std::int64_t units, Callback done) {
  catch_up();
  const Key key{served_ + Int128{units} * std::nano::den, started_++};
  flows_.emplace(key, std::move(done));
  plan_next_end();
  return {*this, key};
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
  if (flows_.empty()) {
    share_ = 0;
    next_end_ = {};
    return;
  }
  const auto fair = static_cast<double>(std::min(flow_limit_, capacity_ / std::ssize(flows_)));
  share_ = static_cast<std::int64_t>(std::clamp(fair / slowdown_, 1.0, 0x1p62));
  const Int128 left = flows_.begin()->first.first - served_;
  const Int128 nanoseconds = std::clamp<Int128>((left + share_ - 1) / share_, 0, INT64_MAX);
  next_end_ = loop_.after(Duration{static_cast<std::int64_t>(nanoseconds)}, [this] { end_first_flow(); });
}

void SharedResource::end_first_flow() {
  catch_up();
  auto flow = flows_.extract(flows_.begin());
  plan_next_end();
  flow.mapped()();
}

void SharedResource::abandon(Key key) {
  if (flows_.erase(key) == 0) return;
  catch_up();
  plan_next_end();
}

}  // namespace firedrill::sim
