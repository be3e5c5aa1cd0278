#include <string>
#include <vector>

#include <catch2/catch_test_macros.hpp>

#include "engine/base/random.hpp"
#include "sim/hardware/disk.hpp"
#include "sim/kernel/process.hpp"

namespace firedrill::sim {
namespace {

using namespace std::chrono_literals;

Process<> nap_twice(EventLoop& loop, Waiter& waiter, std::vector<std::pair<Instant, bool>>& wakes) {
  for (int nap = 0; nap < 2; ++nap) {
    const Timer shorter = loop.after(1s, waiter.expect());
    const Timer longer = loop.after(1h, waiter.expect());
    const bool slept = co_await wait(waiter);
    wakes.emplace_back(loop.now(), slept);
  }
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
  spawn(loop, nap_twice(loop, waiter, wakes));
  loop.run_for(90min);
  waiter.interrupt();
  loop.run_for(5h);
  CHECK(wakes == std::vector<std::pair<Instant, bool>>{{Instant{1h}, true}, {Instant{90min}, false}});
}

TEST_CASE("flows share a resource equally") {
  EventLoop loop;
  SharedResource link(loop, 100);
  Instant small_end;
  Instant large_end;
  const Flow large = link.start(1000, [&] { large_end = loop.now(); });
  loop.run_for(2s);
  std::optional<Flow> small = link.start(100, [&] { small_end = loop.now(); });

  SECTION("and the last gets it all") {
    loop.run_for(1min);
    CHECK(small_end == Instant{4s});
    CHECK(large_end == Instant{11s});
  }
  SECTION("until one is given up") {
    loop.run_for(1s);
    small.reset();
    loop.run_for(1min);
    CHECK(small_end == Instant{});
    CHECK(large_end == Instant{10500ms});
  }
  SECTION("and slow down with it") {
    link.slow_down(10);
    loop.run_for(1h);
    CHECK(small_end == Instant{22s});
    CHECK(large_end == Instant{92s});
  }
}

TEST_CASE("one flow gets no more than its limit, and a petabyte does not overflow") {
  EventLoop loop;
  SharedResource store(loop, gibibytes(1000).count(), gibibytes(1).count());
  bool done = false;
  const Flow flow = store.start(gibibytes(1 << 20).count(), [&] { done = true; });
  loop.run_until([&] { return done; });
  CHECK(loop.now() == Instant{std::chrono::seconds(1 << 20)});
}

TEST_CASE("a busy resource serves at its capacity, whenever its flows arrive") {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    CAPTURE(seed);
    RandomStream random(seed);
    EventLoop loop;
    SharedResource disk(loop, std::nano::den);
    std::vector<Flow> flows;
    std::int64_t total = 0;
    int ended = 0;
    for (int flow = 0; flow < 50; ++flow) {
      const auto units = static_cast<std::int64_t>(1'000'000 + random.below(1'000'000'000));
      total += units;
      flows.push_back(disk.start(units, [&] { ++ended; }));
      loop.run_for(Duration{random.below(1'000'000)});
    }
    loop.run_until([&] { return ended == 50; });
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
