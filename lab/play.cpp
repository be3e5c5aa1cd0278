#include "lab/play.hpp"

#include <algorithm>
#include <future>

#include "lab/diagnosis/diagnose.hpp"
#include "lab/expect/expectations.hpp"

namespace firedrill::lab {

bool Played::meets_expectations() const {
  return std::ranges::all_of(record.expectations, &sim::Expectation::holds);
}

Played play(const std::filesystem::path& file, const sim::Overrides& overrides, int threads,
            const std::filesystem::path& python) {
  const auto play_here = [&] {
    Played played{sim::load_scenario(file, overrides)};
    played.scenario.simulation.options.threads = threads;
    played.scenario.simulation.options.python = python;
    played.record = sim::simulate(played.scenario.simulation);
    played.record.findings = diagnose(played.record);
    played.record.expectations = check_expectations(played.scenario.expect, played.record);
    return played;
  };
  // Column ids, which plans show, are counted for each thread. On its own, a run ignores those before it.
  return std::async(std::launch::async, play_here).get();
}

}  // namespace firedrill::lab
