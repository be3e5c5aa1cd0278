#include "cli/regression_commands.hpp"

#include "cli/command_line/options.hpp"

namespace firedrill::cli {
namespace {

void add_scenario_options(CLI::App& command, ScenarioOptions& options) {
  add_scenario_argument(command, options.name);
  command.add_option("--variant", options.variant, "Take this variant of it")->type_name(kVariantValue);
  add_scale(command, options.scale);
  add_sandbox_options(command, options.host, options.allowed_paths);
}

void add_test(CommandLine& line) {
  auto [command, options] = line.add({"test",
                                      "Check scenarios against their expectations and snapshots",
                                      {"firedrill test repair", "firedrill test nightly.yaml --update",
                                       "firedrill test . --junit report.xml"}},
                                     test);
  command.add_option("paths", options.paths, "Scenario files, folders of them, or drills")
      ->type_name(kScenarioValue)
      ->required();
  command.add_flag("--update", options.update, "Write the snapshots instead of comparing them");
  add_repeated(command, "-k,--filter", options.filters,
               "Only those whose file or variant has this in its name")
      ->type_name("TEXT");
  command.add_option("--variant", options.variant, "Only the variants of this name")
      ->type_name(kVariantValue);
  add_path(command, "--junit", options.junit, "Write the results here too, as JUnit XML");
  add_sandbox_options(command, options.host, options.allowed_paths);
}

void add_diff(CommandLine& line) {
  auto [command, options] = line.add(
      {"diff", "Show what changed between two runs", {"firedrill diff bad-cast --variant try-cast"}}, diff);
  add_scenario_options(command, options.before);
  command.get_option("scenario")->description("A: a record, an event log, a scenario or a drill");
  command.get_option("--variant")->description("B is this variant of its scenario, or of A");
  command.add_option("other", options.after, "B; without it, two runs of A are compared")
      ->type_name(kScenarioValue);
  command.add_option("--runs", options.runs, "Which run of each side; they are numbered from 1")
      ->type_name("A,B");
  command.add_flag("--json", options.json, "Print the differences as JSON");
}

void add_sweep(CommandLine& line) {
  auto [command, options] = line.add({"sweep",
                                      "Simulate a scenario with each of some values",
                                      {"firedrill sweep shop-day --vary cluster.num_workers=1,2,4"}},
                                     sweep);
  add_scenario_options(command, options.scenario);
  add_repeated(command, "--vary", options.vary,
               "A Spark setting or a scenario's key; repeat it for every combination")
      ->type_name("KEY=A,B,C")
      ->required();
  add_choice(command, "--format", options.format, "What to print", {"table", "csv", "json"});
  command.add_flag_callback("--csv", [&] { options.format = "csv"; }, "The same as --format csv");
  command.add_flag_callback("--json", [&] { options.format = "json"; }, "The same as --format json");
  add_path(command, "--plot", options.plot, "Write a chart here too, as SVG");
}

void add_explore(CommandLine& line) {
  auto [command, options] = line.add({"explore",
                                      "Try random clusters, settings and faults against invariants",
                                      {"firedrill explore shop-day --seeds 5"}},
                                     explore);
  add_scenario_options(command, options.scenario);
  add_integer(command, "--seeds", "How many to try; 100 by default", 1, 1'000'000,
              [&](std::int64_t seeds) { options.seeds = seeds; });
  add_integer(command, "--first-seed", "Where they start; 0 by default", 0, INT32_MAX,
              [&](std::int64_t seed) { options.first_seed = seed; });
  command.add_option("--shard", options.shard, "Try only one machine's share of them")->type_name("I/N");
  add_integer(command, "--timeout",
              "Seconds of the host after which a seed counts as endless; 300 by default", 1, 86'400,
              [&](std::int64_t seconds) { options.timeout = seconds; });
  add_path(command, "--out", options.out, "Where shrunk failures go; this folder by default")
      ->type_name(kFolderValue);
  command.add_flag("--replay", options.replay, "Check a shrunk failure against the scenario that it extends");
  command.add_flag("--json", options.json, "Print each seed's faults, result and digest, as JSON");
}

void add_export(CommandLine& line) {
  auto [command, options] = line.add({"export",
                                      "Write a scenario's data, programs and settings for real Spark",
                                      {"firedrill export shop-day for-spark"}},
                                     export_scenario);
  add_scenario_options(command, options.scenario);
  add_path(command, "folder", options.folder, "A new or empty folder")->type_name(kFolderValue)->required();
}

}  // namespace

void add_regression_commands(CommandLine& line) {
  line.start_group("REGRESSION TESTING");
  add_test(line);
  add_diff(line);
  add_sweep(line);
  add_explore(line);
  add_export(line);
}

}  // namespace firedrill::cli
