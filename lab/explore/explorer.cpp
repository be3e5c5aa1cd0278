#include "lab/explore/explorer.hpp"

#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/base/text.hpp"
#include "lab/explore/rare_paths.hpp"
#include "sim/record/json.hpp"
#include "sim/scenario/yaml/build.hpp"

namespace firedrill::lab {
namespace {

// The words in which a trial leaves its process. The rare paths follow them.
enum TrialWord : std::uint8_t { kResult, kDigest, kCompared, kInvariant, kDetail, kFirstPath };

Targets targets_in(const sim::Record& record) {
  std::set<int> stages;
  std::set<std::int64_t> moments;
  for (const sim::RunRecord& run : record.runs) {
    for (const sim::JobTaskRecord& task : run.tasks) {
      for (const sim::AttemptRecord& attempt : task.attempts) {
        for (const sim::StageRecord& stage : attempt.application.stages) {
          stages.insert(stage.id);
          moments.insert({sim::whole_ms(stage.start), sim::whole_ms(stage.start + stage.duration)});
        }
      }
    }
    if (stages.empty()) moments.insert({sim::whole_ms(run.start), sim::whole_ms(run.start + run.duration)});
  }
  if (moments.empty()) return {};
  return {{stages.begin(), stages.end()}, *moments.begin(), *moments.rbegin()};
}

void require_startable(const sim::Scenario& scenario) {
  if (const auto error = sim::startup_error(scenario.simulation.clusters.front()))
    throw sim::InputError(*error);
}

Trial trial_from(Choices choices, const Isolated& outcome) {
  if (outcome.end == Isolated::End::Crashed || outcome.end == Isolated::End::TimedOut) {
    const bool crashed = outcome.end == Isolated::End::Crashed;
    return {.choices = std::move(choices),
            .result = "CRASHED",
            .violation = Violation{crashed ? "no_crash" : "run_ends", outcome.complaint}};
  }
  const Words& words = outcome.value();
  Trial trial{std::move(choices),
              words[kResult],
              words[kDigest],
              !words[kCompared].empty(),
              {words.begin() + kFirstPath, words.end()}};
  if (!words[kInvariant].empty()) trial.violation = {words[kInvariant], words[kDetail]};
  return trial;
}

}  // namespace

Explorer::Explorer(ExploredScenario scenario) : scenario_(std::move(scenario)) {
  const Words words =
      run_isolated(scenario_.time_limit, [this] {
        const Played calm = play(scenario_.file, overrides_with({}), scenario_.host);
        const Targets targets = targets_in(calm.record);
        Words told{overall_result(calm.record), std::to_string(targets.first_ms),
                   std::to_string(targets.last_ms), fmt::to_string(fmt::join(targets.stages, " ")),
                   fmt::to_string(fmt::join(error_kinds_in(calm.record), "\n"))};
        for (const auto& [name, part] : answer_of(calm)) told.insert(told.end(), {name, part});
        return told;
      }).value();
  calm_result_ = words[0];
  targets_ = {.first_ms = std::stoll(words[1]), .last_ms = std::stoll(words[2])};
  for (const std::string& id : split(words[3], ' ')) {
    if (!id.empty()) targets_.stages.push_back(std::stoi(id));
  }
  calm_errors_.insert_range(split(words[4], '\n'));
  for (std::size_t at = 5; at < words.size(); at += 2) calm_answer_[words[at]] = words[at + 1];
}

sim::Overrides Explorer::overrides_with(const Choices& choices) const {
  sim::Overrides overrides = scenario_.overrides;
  overrides.edit = [choices](const sim::yaml::NodePtr& root) {
    // What it expects is true of the calm run only.
    const sim::yaml::NodePtr bare =
        sim::yaml::with_value(root, "expect", sim::yaml::list_node({}, root->place));
    return sim::yaml::merge(bare, choices_overlay(choices, root));
  };
  return overrides;
}

// A scenario's own settings may rule a choice out, as a large heap does a small node.
Choices Explorer::accepted(const Choices& drawn) const {
  Choices kept;
  for (const Choice& choice : drawn) {
    kept.push_back(choice);
    const Isolated load = run_isolated(scenario_.time_limit, [&] {
      require_startable(sim::load_scenario(scenario_.file, overrides_with(kept)));
      return Words{};
    });
    if (load.end == Isolated::End::Rejected) kept.pop_back();
  }
  return kept;
}

Words Explorer::check(const std::filesystem::path& file, const sim::Overrides& overrides) const {
  const auto on_threads = [this](int threads) {
    Host host = scenario_.host;
    host.threads = threads;
    return host;
  };
  const Played played = play(file, overrides, on_threads(1));
  const std::string digest = sim::record_digest(played.record);
  const Answer answer = answer_of(played);
  std::optional<Violation> violation = check_answer(calm_answer_, answer);
  if (!violation) violation = check_record(played.record);
  if (!violation) violation = check_failures(played, calm_errors_);
  if (!violation) {
    const std::string again = sim::record_digest(play(file, overrides, on_threads(2)).record);
    if (again != digest)
      violation = {"same_digest",
                   fmt::format("the digest was {}, and {} in a second run on two threads", digest, again)};
  }
  const auto [invariant, detail] = violation.value_or(Violation{});
  Words words{overall_result(played.record), digest, can_compare(calm_answer_, answer) ? "yes" : "",
              invariant, detail};
  std::ranges::move(rare_paths_of(played.record), std::back_inserter(words));
  return words;
}

void Explorer::try_each(std::size_t count, const std::function<Choices(std::size_t)>& choices_of,
                        const std::function<void(std::size_t, Trial)>& take) const {
  run_isolated(
      count, {scenario_.host.threads, scenario_.time_limit},
      [&](std::size_t at) {
        const sim::Overrides overrides = overrides_with(choices_of(at));
        Words words = check(scenario_.file, overrides);
        if (words[kResult] != calm_result_) require_startable(sim::load_scenario(scenario_.file, overrides));
        return words;
      },
      [&](std::size_t at, Isolated outcome) {
        Choices choices = choices_of(at);
        if (outcome.end == Isolated::End::Rejected) {
          choices = accepted(choices);
          outcome = run_isolated(scenario_.time_limit,
                                 [&] { return check(scenario_.file, overrides_with(choices)); });
        }
        take(at, trial_from(std::move(choices), outcome));
      });
}

void Explorer::explore(std::span<const std::uint64_t> seeds,
                       const std::function<void(std::uint64_t, Trial)>& take) const {
  try_each(
      seeds.size(), [&](std::size_t at) { return draw_choices(seeds[at], targets_); },
      [&](std::size_t at, Trial trial) { take(seeds[at], std::move(trial)); });
}

// Large pieces first, since most choices have nothing to do with a failure.
Trial Explorer::shrink(Trial failed) const {
  const std::string invariant = failed.violation.value_or(Violation{}).invariant;
  for (std::size_t piece = std::max<std::size_t>(failed.choices.size() / 2, 1); piece > 0;) {
    const std::size_t before = failed.choices.size();
    for (std::size_t begin = 0; begin < failed.choices.size();) {
      Choices fewer = failed.choices;
      const auto first = fewer.begin() + static_cast<std::ptrdiff_t>(begin);
      fewer.erase(first, first + static_cast<std::ptrdiff_t>(std::min(piece, fewer.size() - begin)));
      try_each(
          1, [&](std::size_t) { return fewer; },
          [&](std::size_t, Trial trial) {
            if (trial.violation && trial.violation->invariant == invariant) {
              failed = std::move(trial);
            } else {
              begin += piece;
            }
          });
    }
    if (piece > 1 || failed.choices.size() == before) piece /= 2;
  }
  return failed;
}

std::string Explorer::replay_text(const Trial& failed, const std::string& base) const {
  namespace yaml = sim::yaml;
  const yaml::NodePtr root = sim::load_yaml(scenario_.file, scenario_.overrides);
  const sim::Place& place = root->place;
  yaml::NodePtr overlay =
      yaml::with_value(choices_overlay(failed.choices, root), "expect", yaml::list_node({}, place));
  if (const std::string& variant = scenario_.overrides.variant; !variant.empty()) {
    // Only the top level's events append, so a variant's own are written out again.
    const yaml::NodePtr own = yaml::find_path(root, {"variants", variant, "events"});
    if (own) overlay = yaml::merge(yaml::map_node({{"events", own}}, place), overlay);
    overlay = yaml::map_node({{"variants", yaml::map_node({{variant, overlay}}, place)}}, place);
  }
  const std::string title = "Breaks the invariant " + failed.violation.value_or(Violation{}).invariant;
  return yaml::to_yaml(*yaml::merge(
      yaml::map_node(
          {{"title", yaml::scalar_node(title, place)}, {"extends", yaml::scalar_node(base, place)}}, place),
      overlay));
}

Trial Explorer::replay(const std::filesystem::path& file) const {
  return trial_from({}, run_isolated(scenario_.time_limit, [&] { return check(file, overrides_with({})); }));
}

}  // namespace firedrill::lab
