#include <fmt/format.h>

#include "cli/diff_text.hpp"
#include "cli/output.hpp"
#include "cli/regression_commands.hpp"
#include "engine/base/text.hpp"
#include "lab/compare/run_diff.hpp"
#include "lab/play.hpp"
#include "lab/reading/load_record.hpp"
#include "sim/scenario/drills.hpp"
#include "sim/scenario/yaml/quantities.hpp"
#include "viz/terminal/text.hpp"

namespace firedrill::cli {
namespace {

bool names_a_scenario(const std::string& name) {
  std::error_code ignored;
  return name.ends_with(".yaml") || name.ends_with(".yml") ||
         (!std::filesystem::exists(name, ignored) && sim::find_drill(name));
}

DiffSide load_side(const std::string& name, const std::string& variant, const ScenarioOptions& options) {
  sim::Overrides overrides = options.overrides();
  overrides.variant = variant;
  if (!variant.empty() && !names_a_scenario(name))
    throw sim::InputError(fmt::format("{}: only a scenario has variants; leave --variant out", name));
  const auto record = std::make_shared<const sim::Record>(
      names_a_scenario(name) ? lab::play(sim::find_scenario(name), overrides, options.host).record
                             : lab::load_record(name));
  if (record->runs.empty()) throw sim::InputError(fmt::format("{}: there is no run in it to compare", name));
  return {variant.empty() ? name : fmt::format("{} --variant {}", name, variant), record,
          record->runs.size() - 1};
}

void choose_run(DiffSide& side, const std::string& number) {
  const std::int64_t run = sim::yaml::parse_integer(trim(number)).value_or(0);
  if (run < 1 || run > std::ssize(side.record->runs)) {
    throw sim::InputError(fmt::format("--runs: {} has no run {}; its runs are 1 to {}", side.label,
                                      sim::in_quotes(number), side.record->runs.size()));
  }
  side.index = run - 1;
}

// By default each side's last run, or in one history the last and that job's run before it.
std::pair<DiffSide, DiffSide> sides_to_compare(const DiffOptions& options) {
  const ScenarioOptions& first = options.before;
  const bool one_history = options.after.empty() && first.variant.empty();
  DiffSide before = load_side(first.name, "", first);
  DiffSide after = one_history
                       ? before
                       : load_side(options.after.empty() ? first.name : options.after, first.variant, first);
  if (!options.runs.empty()) {
    const std::vector<std::string> numbers = split(options.runs, ',');
    if (numbers.size() != 2)
      throw sim::InputError(
          fmt::format("--runs {}: expected two numbers, such as 3,7", sim::in_quotes(options.runs)));
    choose_run(before, numbers[0]);
    choose_run(after, numbers[1]);
  } else if (one_history) {
    do {
      if (before.index-- == 0)
        throw sim::InputError(fmt::format(
            "{}: its last job ran only once; name a second file, or give --runs or --variant", first.name));
    } while (before.run().job != after.run().job);
  }
  for (DiffSide* side : {&before, &after}) {
    if (side->record->runs.size() > 1)
      side->label += fmt::format(", run {} ({})", side->index + 1, side->run().job);
  }
  return {before, after};
}

}  // namespace

int diff(const DiffOptions& options) {
  const auto [before, after] = sides_to_compare(options);
  const std::vector<lab::TaskDiff> tasks = lab::diff_runs(before.run(), after.run());
  print(options.json ? diff_json(before, after, tasks) : viz::printable(diff_text(before, after, tasks)));
  return kSucceeded;
}

}  // namespace firedrill::cli
