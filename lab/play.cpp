#include "lab/play.hpp"

#include <algorithm>
#include <future>

#include "lab/diagnosis/diagnose.hpp"
#include "lab/expect/expectations.hpp"
#include "sim/scenario/drills.hpp"
#include "sim/scenario/mistakes.hpp"

namespace firedrill::lab {
namespace {

// The bundled drills are ours, so they may run where the kernel has no sandbox.
sim::Sandbox sandbox_for(const std::filesystem::path& file, const sim::Overrides& overrides,
                         const Host& host) {
  if (!host.sandbox) return sim::Sandbox::Off;
  const bool is_ours = overrides.programs.empty() && !overrides.edit && sim::is_bundled(file);
  return is_ours ? sim::Sandbox::IfPossible : sim::Sandbox::Required;
}

sim::Scenario load_to_play(const std::filesystem::path& file, const sim::Overrides& overrides) {
  sim::Scenario scenario;
  sim::with_all_mistakes([&] {
    scenario = sim::load_scenario(file, overrides);
    if (sim::has_mistakes()) note_mistakes_in_expectations(scenario);
  });
  return scenario;
}

}  // namespace

bool Played::meets_expectations() const {
  return std::ranges::all_of(record.expectations, &sim::Expectation::holds);
}

std::string overall_result(const sim::Record& record) {
  const auto other = std::ranges::find_if(
      record.runs, [](const sim::RunRecord& run) { return run.result != sim::Result::Success; });
  return std::string(sim::result_name(other == record.runs.end() ? sim::Result::Success : other->result));
}

Played play(const std::filesystem::path& file, const sim::Overrides& overrides, const Host& host,
            const sim::ProgressListener& listener) {
  const auto play_here = [&] {
    Played played{load_to_play(file, overrides)};
    // A drill expects its symptom, which a learner's fix is meant to end.
    const bool tries_a_fix = !overrides.edit && (!overrides.programs.empty() || !overrides.then.empty());
    if (tries_a_fix && sim::is_bundled(file)) played.scenario.expect.clear();
    played.scenario.simulation.options.threads = host.threads;
    played.scenario.simulation.options.python = host.python;
    played.scenario.simulation.options.sandbox = sandbox_for(file, overrides, host);
    played.record = sim::simulate(played.scenario.simulation, listener);
    played.record.findings = diagnose(played.record);
    played.record.expectations =
        check_expectations(played.scenario.expect, played.record, played.scenario.simulation);
    return played;
  };
  // Column ids, which plans show, are counted for each thread. On its own, a run ignores those before it.
  return std::async(std::launch::async, play_here).get();
}

}  // namespace firedrill::lab
