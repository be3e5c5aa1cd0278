#include <map>
#include <stdexcept>
#include <string>
#include <vector>

#include <catch2/catch_test_macros.hpp>

#include "engine/base/random.hpp"
#include "sim/hardware/disk.hpp"
#include "sim/kernel/process.hpp"

namespace firedrill::sim {
namespace {

using namespace std::chrono_literals;

Process nap_twice(EventLoop& loop, Waiter& waiter, std::vector<std::pair<Instant, bool>>& wakes) {
  for (int nap = 0; nap < 2; ++nap) {
    const Timer shorter = loop.after(1s, waiter.expect());
    const Timer longer = loop.after(1h, waiter.expect());
    const bool slept = co_await wait(waiter);
    wakes.emplace_back(loop.now(), slept);
  }
  co_return true;
}

// Notes when the last flow that it was given ends.
struct FlowEnd {
  explicit FlowEnd(EventLoop& loop) : waiter(loop) {
    waiter.park([this, &loop] { at = loop.now(); });
  }
  Waiter waiter;
  Instant at;
};

Process fail_after_a_nap(EventLoop& loop, Waiter& waiter) {
  const Timer nap = loop.after(1s, waiter.expect());
  if (co_await wait(waiter)) throw std::logic_error("a fault of ours");
  co_return false;
}

TEST_CASE("events run by time, then in the order they were scheduled, unless called off") {
  EventLoop loop;
  std::string order;
  const Timer last = loop.after(2h, [&] { order += 'c'; });
  const Timer first = loop.after(1s, [&] { order += 'a'; });
  Timer called_off = loop.after(1s, [&] { order += 'x'; });
  const Timer second = loop.after(1s, [&] { order += 'b'; });
  called_off = {};
  loop.run_for(1h);
  CHECK(order == "ab");
  loop.run_until([&] { return order.size() == 3; });
  CHECK(loop.now() == Instant{2h});
}

TEST_CASE("the queue gives events in the order of a sorted map, whatever is added and called off") {
  RandomStream random(1);
  EventQueue queue;
  std::map<std::pair<Instant, int>, EventQueue::Ticket> expected;
  std::vector<EventQueue::Ticket> spent;
  int ran = -1;
  for (int step = 0; step < 20'000; ++step) {
    const std::uint64_t choice = expected.empty() ? 0 : random.below(9);
    if (choice < 5) {
      const Instant when = queue.now() + Duration{random.below(2) * random.below(50)};
      expected[{when, step}] = queue.add(when, [&ran, step] { ran = step; });
    } else if (choice < 8) {
      const auto first = expected.extract(expected.begin());
      REQUIRE(queue.has_present() == (first.key().first == queue.now()));
      queue.take()();
      REQUIRE(std::pair(queue.now(), ran) == first.key());
      spent.push_back(first.mapped());
      queue.cancel(spent[random.below(spent.size())]);
    } else {
      const auto any = std::next(expected.begin(), static_cast<std::int64_t>(random.below(expected.size())));
      queue.cancel(expected.extract(any).mapped());
    }
    REQUIRE(queue.empty() == expected.empty());
  }
}

TEST_CASE("an exception in a process leaves through the loop") {
  EventLoop loop;
  Waiter waiter(loop);
  spawn(loop, [&] { return fail_after_a_nap(loop, waiter); });
  CHECK_THROWS_AS(loop.run_for(1min), std::logic_error);
}

TEST_CASE("the clock stops at its end") {
  EventLoop loop;
  loop.run_for(Duration::max());
  loop.run_for(1h);
  CHECK(loop.now() == Instant::max());
}

TEST_CASE("a process waits for all that it started, or until it is interrupted") {
  EventLoop loop;
  Waiter waiter(loop);
  std::vector<std::pair<Instant, bool>> wakes;
  spawn(loop, [&] { return nap_twice(loop, waiter, wakes); });
  loop.run_for(90min);
  waiter.interrupt();
  loop.run_for(5h);
  CHECK(wakes == std::vector<std::pair<Instant, bool>>{{Instant{1h}, true}, {Instant{90min}, false}});
}

TEST_CASE("flows share a resource equally") {
  EventLoop loop;
  SharedResource link(loop, 100);
  FlowEnd small_end(loop);
  FlowEnd large_end(loop);
  const Flow large = link.start(1000, large_end.waiter);
  loop.run_for(2s);
  std::optional<Flow> small = link.start(100, small_end.waiter);

  SECTION("and the last gets it all") {
    loop.run_for(1min);
    CHECK(small_end.at == Instant{4s});
    CHECK(large_end.at == Instant{11s});
  }
  SECTION("until one is given up") {
    loop.run_for(1s);
    small.reset();
    loop.run_for(1min);
    CHECK(small_end.at == Instant{});
    CHECK(large_end.at == Instant{10500ms});
  }
  SECTION("and slow down with it") {
    link.slow_down(10);
    loop.run_for(1h);
    CHECK(small_end.at == Instant{22s});
    CHECK(large_end.at == Instant{92s});
  }
}

TEST_CASE("one flow gets no more than its limit, and a petabyte does not overflow") {
  EventLoop loop;
  SharedResource store(loop, gibibytes(1000).count(), gibibytes(1).count());
  Waiter done(loop);
  const Flow flow = store.start(gibibytes(1 << 20).count(), done);
  loop.run_until([&] { return done.ready(); });
  CHECK(loop.now() == Instant{std::chrono::seconds(1 << 20)});
}

TEST_CASE("a busy resource serves at its capacity, whenever its flows arrive") {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    CAPTURE(seed);
    RandomStream random(seed);
    EventLoop loop;
    SharedResource disk(loop, std::nano::den);
    Waiter all(loop);
    std::vector<Flow> flows;
    std::int64_t total = 0;
    for (int flow = 0; flow < 50; ++flow) {
      const auto units = static_cast<std::int64_t>(1'000'000 + random.below(1'000'000'000));
      total += units;
      flows.push_back(disk.start(units, all));
      loop.run_for(Duration{random.below(1'000'000)});
    }
    loop.run_until([&] { return all.ready(); });
    CHECK(std::chrono::abs(loop.now() - Instant{Duration{total}}) < 1us);
  }
}

TEST_CASE("a disk has room again when a file is deleted") {
  EventLoop loop;
  Disk disk(loop, {mebibytes(100)}, gibibytes(10));
  auto file = disk.create(gibibytes(2));
  disk.fill(gibibytes(1));
  CHECK_FALSE(disk.create(gibibytes(2)));
  file.reset();
  CHECK(disk.create(gibibytes(3)));
}

}  // namespace
}  // namespace firedrill::sim
