#include <catch2/catch_test_macros.hpp>

#include "lab/play.hpp"
#include "sim/scenario/drills.hpp"

using namespace firedrill;

TEST_CASE("a bad value fails the bundled drill at its action") {
  const lab::Played played = lab::play(sim::find_scenario("bad-cast"), {}, {});

  const sim::AttemptRecord& attempt = played.record.runs.at(0).tasks.at(0).attempts.at(0);
  REQUIRE(attempt.error);
  CHECK(attempt.error->condition == "CAST_INVALID_INPUT");
  CHECK(attempt.error->line == 4);
  CHECK(played.meets_expectations());
}

TEST_CASE("dealing the rows out in turn removes the skew") {
  const lab::Played by_customer = lab::play(SCENARIOS "/orders.yaml", {}, {.threads = 2});
  const lab::Played in_turn = lab::play(SCENARIOS "/orders.yaml", {.variant = "round-robin"}, {.threads = 2});

  CHECK(by_customer.record.findings.at(0).cause == "data_skew");
  CHECK(lab::overall_result(in_turn.record) == "SUCCESS");
  CHECK(in_turn.record.findings.empty());
}
