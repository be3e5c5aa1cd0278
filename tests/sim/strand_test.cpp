#include "sim/kernel/strand.hpp"

#include <optional>
#include <stdexcept>

#include <catch2/catch_test_macros.hpp>

namespace firedrill::sim {
namespace {

TEST_CASE("strands take turns in order of virtual time, and of waiting within an instant") {
  EventLoop loop;
  std::string order;
  const auto walk = [&](char name, int seconds) {
    return [&, name, seconds] {
      for (int step = 0; step < 3; ++step) {
        loop.run_for(std::chrono::seconds(seconds));
        order += name;
      }
    };
  };
  const Strand quick(loop, walk('a', 1));
  const Strand slow(loop, walk('b', 2));
  loop.run_until([&] { return slow.ended(); });
  CHECK(order == "abaabb");
  CHECK(whole_ms(loop.now()) == 6000);
}

TEST_CASE("destroying a strand unwinds it, and the strands that it holds, at that instant") {
  EventLoop loop;
  const auto held = std::make_shared<int>();
  std::optional<Strand> outer(std::in_place, loop, [&] {
    const Strand inner(loop, [&] {
      const std::vector copies{held};
      loop.run_for(std::chrono::hours(1));
    });
    loop.run_until([&] { return inner.ended(); });
  });
  loop.run_for(std::chrono::seconds(1));
  CHECK(held.use_count() == 2);
  outer.reset();
  CHECK(held.use_count() == 1);
  CHECK(whole_ms(loop.now()) == 1000);
}

TEST_CASE("a fault on a strand leaves through the loop") {
  EventLoop loop;
  const Strand faulty(loop, [] { throw std::logic_error("ours"); });
  CHECK_THROWS_AS(loop.run_for({}), std::logic_error);
}

}  // namespace
}  // namespace firedrill::sim
