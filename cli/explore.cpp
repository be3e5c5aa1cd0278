#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/output.hpp"
#include "cli/regression_commands.hpp"
#include "engine/base/text.hpp"
#include "lab/explore/explorer.hpp"
#include "lab/explore/rare_paths.hpp"
#include "sim/record/json_writer.hpp"
#include "sim/scenario/drills.hpp"
#include "sim/scenario/yaml/quantities.hpp"
#include "viz/terminal/text.hpp"

namespace firedrill::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMostFailuresListed = 20;

// Shard N/N is shard 0/N, so machines may count from either.
std::vector<std::uint64_t> seeds_to_explore(const ExploreOptions& options) {
  const std::vector<std::string> parts = split(options.shard, '/');
  const std::int64_t shard = sim::yaml::parse_integer(parts.front()).value_or(-1);
  const std::int64_t shards = parts.size() == 2 ? sim::yaml::parse_integer(parts.back()).value_or(0) : 0;
  if (shards < 1 || shard < 0 || shard > shards)
    throw sim::InputError(fmt::format("--shard {}: expected I/N, such as 2/4, with I at most N",
                                      sim::in_quotes(options.shard)));
  std::vector<std::uint64_t> seeds;
  for (std::int64_t seed = options.first_seed; seed < options.first_seed + options.seeds; ++seed) {
    if (seed % shards == shard % shards) seeds.push_back(seed);
  }
  return seeds;
}

lab::ExploredScenario explored_scenario(const fs::path& file, const ExploreOptions& options) {
  return {file, options.scenario.overrides(), options.scenario.host, std::chrono::seconds{options.timeout}};
}

std::string violation_text(const lab::Violation& violation) {
  return fmt::format("breaks {}\n{}", violation.invariant, viz::indented(violation.detail, 2));
}

struct ExploredSeed {
  std::uint64_t seed = 0;
  lab::Trial trial;
  std::optional<std::string> replay_file;
  std::string replay_command;
};

// Never over a file that exists.
void save_replay(const lab::Explorer& explorer, const fs::path& file, const ExploreOptions& options,
                 ExploredSeed& failed) {
  host::make_folders(options.out);
  const bool is_drill = !fs::is_regular_file(options.scenario.name);
  const fs::path relative = fs::relative(fs::absolute(file).parent_path(), options.out) / file.filename();
  const std::string text = explorer.replay_text(explorer.shrink(failed.trial),
                                                is_drill ? options.scenario.name : relative.string());
  fs::path target = options.out / fmt::format("{}-seed-{}.yaml", file.stem().string(), failed.seed);
  for (int copy = 2; fs::exists(fs::symlink_status(target)); ++copy)
    target = options.out / fmt::format("{}-seed-{}-{}.yaml", file.stem().string(), failed.seed, copy);
  write_file(target, text);

  failed.replay_file = target.lexically_normal().string();
  failed.replay_command = "firedrill explore --replay " + viz::shell_word(*failed.replay_file);
  const auto add = [&](std::string_view option, const std::string& value) {
    if (!value.empty()) failed.replay_command += fmt::format(" {} {}", option, viz::shell_word(value));
  };
  add("--variant", options.scenario.variant);
  add("--scale", options.scenario.scale ? std::to_string(*options.scenario.scale) : "");
  add("--python", options.scenario.host.python.string());
  if (!options.scenario.host.sandbox) failed.replay_command += " --no-sandbox";
  if (!is_drill && *relative.begin() == "..") add("--allow-path", fs::absolute(file).parent_path().string());
  for (const std::string& folder : options.scenario.allowed_paths) add("--allow-path", folder);
}

std::vector<std::pair<std::string_view, std::int64_t>> path_counts(const std::vector<ExploredSeed>& seeds) {
  std::vector<std::pair<std::string_view, std::int64_t>> counts;
  for (const std::string_view path : lab::all_rare_paths()) {
    counts.emplace_back(path, std::ranges::count_if(seeds, [&](const ExploredSeed& each) {
                          return std::ranges::contains(each.trial.rare_paths, path);
                        }));
  }
  return counts;
}

void write_seed(sim::JsonWriter& json, const ExploredSeed& explored) {
  using enum lab::Choice::Kind;
  const lab::Trial& trial = explored.trial;
  json.field("seed", explored.seed);
  for (const auto& [key, kind] :
       {std::pair{"cluster", Cluster}, std::pair{"settings", Setting}, std::pair{"faults", Fault}})
    json.raw(key, sim::yaml::json_text(*lab::choices_yaml(trial.choices, kind)));
  json.field("result", trial.result).field("digest", trial.digest);
  json.field("answer_compared", trial.answer_compared).field("rare_paths", trial.rare_paths);
  if (!trial.violation) {
    json.field("violation", nullptr);
    return;
  }
  json.object("violation", [&] {
    json.field("invariant", trial.violation->invariant)
        .field("detail", trial.violation->detail)
        .field("file", explored.replay_file);
  });
}

std::string exploration_json(const lab::Explorer& explorer, const std::vector<ExploredSeed>& seeds) {
  sim::JsonWriter json;
  json.field("calm_result", explorer.calm_result()).objects("seeds", seeds, write_seed);
  json.object("rare_paths", [&] {
    for (const auto& [path, count] : path_counts(seeds)) json.field(path, count);
  });
  return fmt::format("{{{}}}\n", json.text());
}

std::string exploration_text(const lab::Explorer& explorer, const std::vector<ExploredSeed>& seeds) {
  std::vector<viz::TextRow> rows{{"rare path", "seeds"}};
  for (const auto& [path, count] : path_counts(seeds))
    rows.push_back({std::string(path), count == 0 ? "never" : viz::count_text(count)});
  std::string text = viz::table_text(rows, "lr") + '\n';

  std::map<std::string, std::int64_t> results;
  std::int64_t compared = 0;
  std::int64_t broken = 0;
  for (const auto& [seed, trial, file, command] : seeds) {
    ++results[trial.result];
    compared += trial.answer_compared ? 1 : 0;
    if (!trial.violation || (std::cmp_greater(++broken, kMostFailuresListed) && !file)) continue;
    text += fmt::format("FAIL  seed {} {}", seed, violation_text(*trial.violation));
    if (file) text += fmt::format("  shrunk to {}; replay it with\n    {}\n", *file, command);
  }
  for (const auto& [result, count] : results) text += fmt::format("{} {}, ", viz::count_text(count), result);
  text += fmt::format("{} compared with the calm run's ({})\n", viz::counted(compared, "answer"),
                      explorer.calm_result());
  const std::string total = viz::counted(std::ssize(seeds), "seed");
  return text + (broken == 0 ? fmt::format("{} held every invariant\n", total)
                             : fmt::format("{} of {} broke an invariant\n", viz::count_text(broken), total));
}

int replay_exploration(const fs::path& file, const ExploreOptions& options) {
  const sim::yaml::NodePtr root = sim::yaml::parse_file(file);
  const sim::yaml::NodePtr base = sim::yaml::find_path(root, {"extends"});
  if (!base) sim::reject(root->place, "--replay needs a scenario that 'extends' the calm one");
  sim::load_outline(file, options.scenario.overrides());  // Checks that it may.
  const lab::Explorer explorer(
      explored_scenario(sim::find_drill(base->text()).value_or(file.parent_path() / base->text()), options));
  const lab::Trial trial = explorer.replay(file);
  print(options.json
            ? exploration_json(explorer, {{.trial = trial}})
            : viz::printable(trial.violation
                                 ? fmt::format("FAIL  {} {}", file.string(), violation_text(*trial.violation))
                                 : fmt::format("{} holds every invariant\n", file.string())));
  return trial.violation ? kFailed : kSucceeded;
}

}  // namespace

int explore(const ExploreOptions& options) {
  const fs::path file = sim::find_scenario(options.scenario.name);
  if (options.replay) return replay_exploration(file, options);
  const std::vector<std::uint64_t> numbers = seeds_to_explore(options);
  const lab::Explorer explorer(explored_scenario(file, options));
  std::vector<ExploredSeed> seeds;
  explorer.explore(numbers,
                   [&](std::uint64_t seed, lab::Trial trial) { seeds.push_back({seed, std::move(trial)}); });

  std::set<std::string> broken;  // The first seed to break each is shrunk.
  for (ExploredSeed& explored : seeds) {
    const auto& violation = explored.trial.violation;
    if (violation && broken.insert(violation->invariant).second)
      save_replay(explorer, file, options, explored);
  }
  print(options.json ? exploration_json(explorer, seeds) : viz::printable(exploration_text(explorer, seeds)));
  return broken.empty() ? kSucceeded : kFailed;
}

}  // namespace firedrill::cli
