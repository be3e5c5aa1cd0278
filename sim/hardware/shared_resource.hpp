#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <queue>
#include <set>
#include <utility>
#include <vector>

#include "sim/kernel/waiter.hpp"

namespace firedrill::sim {

// Anything that serves so many units a second: the bytes of a disk or a link, the nanoseconds of some cores.
// Models: equal shares for all who use it at once, and a limit to what one of them can get.
// Omits: priorities, queueing, and any loss of throughput under contention.
//
// All flows progress alike, so one counter says how much each has been served, and starting or ending a
// flow costs O(log flows) however many it slows down.
class SharedResource {
  using Key = std::pair<Int128, std::uint64_t>;  // What `served_` will be when the flow ends; its number.

 public:
  // A use in progress, which is given up when this is destroyed.
  class Flow {
    friend SharedResource;
    struct Abandon {
      Key key;
      void operator()(SharedResource* resource) const { resource->abandon(key); }
    };
    Flow(SharedResource& resource, Key key) : resource_(&resource, Abandon{key}) {}
    std::unique_ptr<SharedResource, Abandon> resource_;
  };

  SharedResource(EventLoop& loop, std::int64_t per_second, std::int64_t per_second_for_one = INT64_MAX)
      : loop_(loop), capacity_(per_second), flow_limit_(per_second_for_one) {}

  [[nodiscard]] Flow start(std::int64_t units, Waiter& waiter);  // Which now expects its end.
  void slow_down(double factor);  // Against its first speed. Also for flows in progress.

 private:
  struct Ending {
    Int128 served;
    std::uint64_t number;
    Waiter* waiter;
    [[nodiscard]] Key key() const { return {served, number}; }
    friend bool operator>(const Ending& left, const Ending& right) { return left.key() > right.key(); }
  };

  void catch_up();
  void plan_next_end();
  void end_first_flow();
  void abandon(Key key);

  EventLoop& loop_;
  std::int64_t capacity_;
  std::int64_t flow_limit_;
  double slowdown_ = 1;

  std::priority_queue<Ending, std::vector<Ending>, std::greater<>> flows_;
  std::set<std::uint64_t> abandoned_;  // They stay in the queue until they reach its top.
  Key last_ended_{-1, 0};              // Flows end in the order of their keys.
  std::uint64_t started_ = 0;
  std::int64_t share_ = 0;  // Units a second for each flow.
  Int128 served_ = 0;       // In billionths of a unit, as of `updated_`.
  Instant updated_;
  Timer next_end_;
};

using Flow = SharedResource::Flow;

}  // namespace firedrill::sim
