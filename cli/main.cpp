// The only file that includes CLI11, which is slow to compile.
#include <functional>
#include <thread>

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "cli/regression_commands.hpp"
#include "sim/driver/installation.hpp"
#include "sim/scenario/scenario.hpp"
#include "sim/scenario/yaml/quantities.hpp"
#include "viz/terminal/text.hpp"

namespace firedrill::cli {
namespace {

constexpr int kMaxThreads = 256;

// Takes numbers as scenarios write them: 1000, 1_000 or 1e3.
void add_integer(CLI::App& command, const std::string& name, const std::string& help, std::int64_t least,
                 std::int64_t most, std::function<void(std::int64_t)> store) {
  const auto read = [=, store = std::move(store)](const std::string& text) {
    const auto value = sim::yaml::parse_integer(text);
    if (!value || *value < least || *value > most) {
      throw sim::InputError(fmt::format("{} {}: expected a whole number from {} to {}", name,
                                        sim::in_quotes(text), least, most));
    }
    store(*value);
  };
  command.add_option_function<std::string>(name, read, help)->type_name("N");
}

CLI::Option* add_path(CLI::App& command, const std::string& name, std::filesystem::path& path,
                      const std::string& help) {
  const auto store = [&path](const std::string& text) { path = text; };
  return command.add_option_function<std::string>(name, store, help)->type_name("FILE");
}

void add_host_options(CLI::App& command, HostOptions& options) {
  options.threads = std::clamp(static_cast<int>(std::thread::hardware_concurrency()), 1, kMaxThreads);
  add_integer(command, "--threads", "Host threads; no result depends on them", 1, kMaxThreads,
              [&](std::int64_t threads) { options.threads = static_cast<int>(threads); });
  const auto check_exists = [](const std::string& python) -> std::string {
    return python.contains('/') && !std::filesystem::is_regular_file(python) ? "there is no file " + python
                                                                             : "";
  };
  add_path(command, "--python", options.python, "The Python interpreter for the program")
      ->type_name("EXE")
      ->check(check_exists);
  if (command.get_name() == "submit") return;
  command.add_flag_callback(
      "--no-sandbox", [&] { options.sandbox = false; }, "Give programs all of your rights on this machine");
}

void add_simulation_options(CLI::App& command, SimulationOptions& options) {
  command.add_option("--conf", options.conf, "A Spark setting; repeat it for more")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
  add_integer(command, "--seed", "The seed of all randomness", 0, INT64_MAX,
              [&](std::int64_t seed) { options.seed = seed; });
  add_path(command, "--event-log", options.event_log, "Write Spark's event log here");
  add_host_options(command, options.host);
}

void add_allowed_paths(CLI::App& command, std::vector<std::string>& folders) {
  command.add_option("--allow-path", folders, "Let the scenario read this folder too; repeat it for more")
      ->type_name("DIR")
      ->allow_extra_args(false);
}

void add_page_option(CLI::App& command, std::filesystem::path& file) {
  add_path(command, "--html", file, "Write the report here too, as one page that works offline");
}

void remember_typed(const CLI::App& command, ViewOptions& view) {
  constexpr auto kForView = std::to_array<std::string_view>(
      {"--html", "--run", "--task", "--stage", "--json", "--event-log", "--threads", "--variant"});
  constexpr auto kForAccess = std::to_array<std::string_view>({"--allow-path", "--no-sandbox", "--python"});
  view.command = "firedrill " + command.get_name();
  for (const CLI::Option* option : command.get_options()) {
    const std::string name = option->get_positional() ? "" : option->get_name();
    if (std::ranges::contains(kForView, name)) continue;
    std::string& typed =
        name.empty() || std::ranges::contains(kForAccess, name) ? view.command : view.changes;
    for (const std::string& value : option->results()) {
      if (!name.empty()) typed += ' ' + name;
      if (option->get_expected_min() > 0) typed += ' ' + viz::shell_word(value);
    }
  }
}

void add_view_options(CLI::App& command, ViewOptions& view) {
  add_page_option(command, view.html);
  add_integer(command, "--run", "Show this run in detail; they are numbered from 1", 1, INT32_MAX,
              [&](std::int64_t run) { view.run = run; });
  command.add_option("--task", view.task, "Show this task of the job or, with --stage, this Spark task")
      ->type_name("KEY");
  command.add_option("--stage", view.stage, "Show this stage in detail")->type_name("ID[.ATTEMPT]");
}

void add_story_options(CLI::App& command, RunOptions& options) {
  command.add_option("scenario", options.scenario, "A YAML file, or a drill's name")->required();
  command.add_option("--variant", options.variant, "Run this variant of it, or all side by side")
      ->type_name("NAME");
  command
      .add_option("--program", options.programs, "Run this program in place of a task's; repeat it for more")
      ->type_name("[TASK=]FILE")
      ->allow_extra_args(false);
  command
      .add_option("--then", options.then, "Take this action once all before it has ended; repeat it for more")
      ->type_name("ACTION")
      ->allow_extra_args(false);
  add_integer(command, "--scale", "How many rows each generated row stands for", 1, sim::kMaxScale,
              [&](std::int64_t scale) { options.scale = scale; });
  command.add_option("--student", options.student, "Give an exercise this student's figures")
      ->type_name("ID");
  add_allowed_paths(command, options.allowed_paths);
  add_simulation_options(command, options.simulation);
}

CLI::App* add_run(CLI::App& app, RunOptions& options) {
  CLI::App& command = *app.add_subcommand("run", "Simulate a scenario and report what happened");
  add_story_options(command, options);
  command.add_flag("--json", options.json, "Print the record alone, as JSON");
  command.add_flag("--no-findings", options.no_findings, "Leave out the diagnosis, to work it out yourself");
  add_view_options(command, options.view);
  return &command;
}

CLI::App* add_sql(CLI::App& app, SqlOptions& options) {
  CLI::App& command =
      *app.add_subcommand("sql", "Simulate a scenario, then query its system tables and data");
  add_story_options(command, options.run);
  command.add_option("query", options.query, "A Spark SQL statement")->required();
  add_integer(command, "--limit", "The most rows to print (1000)", 0, 1'000'000,
              [&](std::int64_t rows) { options.limit = rows; });
  return &command;
}

CLI::App* add_diagnose(CLI::App& app, DiagnoseOptions& options) {
  CLI::App& command = *app.add_subcommand("diagnose", "Explain a saved run or a real Spark event log");
  add_path(command, "file", options.file, "A record, an event log, or a folder of logs")->required();
  command.add_flag("--json", options.json, "Print the findings alone, as JSON");
  add_view_options(command, options.view);
  return &command;
}

CLI::App* add_test(CLI::App& app, TestOptions& options) {
  CLI::App& command = *app.add_subcommand("test", "Check scenarios against their expectations and snapshots");
  command.add_option("paths", options.paths, "Scenario files, folders of them, or drills")->required();
  command.add_flag("--update", options.update, "Write the snapshots instead of comparing them");
  command.add_option("-k,--filter", options.filters, "Only those whose file or variant has this in its name")
      ->type_name("TEXT")
      ->allow_extra_args(false);
  command.add_option("--variant", options.variant, "Only the variants of this name")->type_name("NAME");
  add_path(command, "--junit", options.junit, "Write the results here too, as JUnit XML");
  add_allowed_paths(command, options.allowed_paths);
  add_host_options(command, options.host);
  return &command;
}

void add_scenario_options(CLI::App& command, ScenarioOptions& options) {
  command.add_option("scenario", options.name, "A YAML file, or a drill's name")->required();
  command.add_option("--variant", options.variant, "Take this variant of it")->type_name("NAME");
  add_integer(command, "--scale", "How many rows each generated row stands for", 1, sim::kMaxScale,
              [&](std::int64_t scale) { options.scale = scale; });
  add_allowed_paths(command, options.allowed_paths);
  add_host_options(command, options.host);
}

CLI::App* add_explore(CLI::App& app, ExploreOptions& options) {
  CLI::App& command =
      *app.add_subcommand("explore", "Try random clusters, settings and faults against invariants");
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
      ->type_name("DIR");
  command.add_flag("--replay", options.replay, "Check a shrunk failure against the scenario that it extends");
  command.add_flag("--json", options.json, "Print each seed's faults, result and digest, as JSON");
  return &command;
}

CLI::App* add_diff(CLI::App& app, DiffOptions& options) {
  CLI::App& command = *app.add_subcommand("diff", "Show what changed between two runs");
  add_scenario_options(command, options.before);
  command.get_option("scenario")->description("A: a record, an event log, a scenario or a drill");
  command.get_option("--variant")->description("B is this variant of its scenario, or of A");
  command.add_option("other", options.after, "B; without it, two runs of A are compared");
  command.add_option("--runs", options.runs, "Which run of each side; they are numbered from 1")
      ->type_name("A,B");
  command.add_flag("--json", options.json, "Print the differences as JSON");
  return &command;
}

CLI::App* add_sweep(CLI::App& app, SweepOptions& options) {
  CLI::App& command = *app.add_subcommand("sweep", "Simulate a scenario with each of some values");
  add_scenario_options(command, options.scenario);
  command
      .add_option("--vary", options.vary,
                  "A Spark setting or a scenario's key; repeat it for every combination")
      ->type_name("KEY=A,B,C")
      ->allow_extra_args(false)
      ->required();
  command.add_option("--format", options.format, "What to print")
      ->check(CLI::IsMember({"table", "csv", "json"}));
  command.add_flag_callback("--csv", [&] { options.format = "csv"; }, "The same as --format csv");
  command.add_flag_callback("--json", [&] { options.format = "json"; }, "The same as --format json");
  add_path(command, "--plot", options.plot, "Write a chart here too, as SVG");
  return &command;
}

CLI::App* add_export(CLI::App& app, ExportOptions& options) {
  CLI::App& command =
      *app.add_subcommand("export", "Write a scenario's data, programs and settings for real Spark");
  add_scenario_options(command, options.scenario);
  add_path(command, "folder", options.folder, "A new or empty folder")->type_name("DIR")->required();
  return &command;
}

CLI::App* add_submit(CLI::App& app, SubmitOptions& options) {
  CLI::App& command = *app.add_subcommand("submit", "Run a program on local files, like spark-submit");
  add_path(command, "program", options.program, "PROGRAM.py or QUERY.sql")->required();
  command.add_option("arguments", options.arguments, "For the program; put -- before any that start with -");
  CLI::Option* master = command.add_option("--master", options.master, "Local mode")->type_name("local[N]");
  add_path(command, "--cluster", options.cluster, "A YAML file that describes a cluster")->excludes(master);
  add_page_option(command, options.html);
  add_simulation_options(command, options.simulation);
  return &command;
}

CLI::App* add_quiz(CLI::App& app, QuizOptions& options) {
  CLI::App& command = *app.add_subcommand("quiz", "Take an exercise, or an exam of several");
  command.add_option("exercise", options.exercise,
                     "A YAML file or an exercise's name; with --exam, a folder");
  command.add_option("--student", options.student, "Get this student's figures")->type_name("ID");
  add_path(command, "--answers", options.answers, "Take the answers from this submission");
  add_path(command, "--html", options.html, "Write the evidence as a page too");
  add_integer(command, "--exam", "Draw this many exercises, of mixed topics", 1, 1000,
              [&](std::int64_t count) { options.exam = count; });
  add_integer(command, "--hints", "Give this many hints at the start", 0, 1000,
              [&](std::int64_t count) { options.hints = count; });
  command.get_option("--hints")->excludes("--exam");
  add_integer(command, "--seed", "Of an exam's draw, or else of the exercise's data", 0, INT64_MAX,
              [&](std::int64_t seed) { options.seed = seed; });
  add_allowed_paths(command, options.allowed_paths);
  add_host_options(command, options.host);
  return &command;
}

CLI::App* add_handout(CLI::App& app, HandoutOptions& options) {
  CLI::App& command =
      *app.add_subcommand("handout", "Write an exercise out for students, Gradescope or Moodle");
  command.add_option("exercise", options.exercise, "A YAML file, or an exercise's name")->required();
  add_path(command, "folder", options.folder, "Where to write; nothing in it is replaced")
      ->type_name("DIR")
      ->required();
  command.add_option("--student", options.student, "Use this student's figures")->type_name("ID");
  add_path(command, "--roster", options.roster, "For each student in this CSV file or list of ids")
      ->excludes("--student");
  command.add_option("--format", options.format, "The last two hold the answers")
      ->check(CLI::IsMember({"student", "gradescope", "moodle"}));
  command.add_flag("--exam", options.exam, "Leave out the scenario to try fixes on");
  command.add_flag("--hints", options.hints, "Add the hints");
  add_allowed_paths(command, options.allowed_paths);
  add_host_options(command, options.host);
  return &command;
}

CLI::App* add_grade(CLI::App& app, GradeOptions& options) {
  CLI::App& command = *app.add_subcommand("grade", "Mark submissions to an exercise");
  command.add_option("exercise", options.exercise, "A YAML file, or an exercise's name")->required();
  command.add_option("submissions", options.submissions, "YAML files, or folders of them")->required();
  command.add_option("--format", options.format, "text, json, csv, junit, gradescope or prairielearn");
  command.add_option("--student", options.student, "Whose work it is, whatever it says itself")
      ->type_name("ID");
  add_allowed_paths(command, options.allowed_paths);
  add_host_options(command, options.host);
  return &command;
}

int dispatch(int argc, char** argv) {
  CLI::App app("A Spark cluster you can break on purpose.", "firedrill");
  app.set_version_flag("--version", "firedrill " + sim::installation().version);
  app.require_subcommand(0, 1);

  int status = kSucceeded;
  RunOptions run_options;
  SubmitOptions submit_options;
  TestOptions test_options;
  QuizOptions quiz_options;
  add_quiz(app, quiz_options)->callback([&] { status = quiz(quiz_options); });
  HandoutOptions handout_options;
  add_handout(app, handout_options)->callback([&] { status = handout(handout_options); });
  GradeOptions grade_options;
  add_run(app, run_options)->callback([&] {
    remember_typed(*app.get_subcommand("run"), run_options.view);
    status = run(run_options);
  });
  DiagnoseOptions diagnose_options;
  add_diagnose(app, diagnose_options)->callback([&] {
    remember_typed(*app.get_subcommand("diagnose"), diagnose_options.view);
    status = diagnose(diagnose_options);
  });
  add_submit(app, submit_options)->callback([&] { status = submit(submit_options); });
  SqlOptions sql_options;
  add_sql(app, sql_options)->callback([&] { status = query(sql_options); });
  app.add_subcommand("list", "List the bundled drills and exercises")->callback([&] { status = list(); });
  add_test(app, test_options)->callback([&] { status = test(test_options); });
  add_grade(app, grade_options)->callback([&] { status = grade(grade_options); });
  DiffOptions diff_options;
  SweepOptions sweep_options;
  ExploreOptions explore_options;
  ExportOptions export_options;
  add_diff(app, diff_options)->callback([&] { status = diff(diff_options); });
  add_sweep(app, sweep_options)->callback([&] { status = sweep(sweep_options); });
  add_explore(app, explore_options)->callback([&] { status = explore(explore_options); });
  add_export(app, export_options)->callback([&] { status = export_scenario(export_options); });
  app.add_subcommand("functions", "Print the reference page of built-in functions")->callback([&] {
    status = functions();
  });

  // CLI11 would hand what follows "--" to the main command, and not to `submit`.
  std::vector<std::string> words(argv + 1, argv + argc);
  if (const auto mark = std::ranges::find(words, "--"); mark != words.end() && words.front() == "submit") {
    submit_options.verbatim_arguments.assign(mark + 1, words.end());
    words.erase(mark, words.end());
  }
  std::ranges::reverse(words);  // As CLI11 takes them.
  try {
    app.parse(words);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    throw sim::InputError(fmt::format("{}; see --help", error.what()));
  }
  if (!app.get_subcommands().empty()) return status;
  print_error(app.help());
  return kBadInput;
}

int complain(const std::exception& error, int status) {
  print_error(viz::printable(viz::indented(error.what(), 0)));
  return status;
}

}  // namespace
}  // namespace firedrill::cli

int main(int argc, char** argv) {
  using namespace firedrill;
  try {
    return cli::dispatch(argc, argv);
  } catch (const sim::InputError& error) {
    return cli::complain(error, cli::kBadInput);
  } catch (const SparkError& error) {  // A setting with which Spark would not start.
    return cli::complain(error, cli::kBadInput);
  } catch (const std::filesystem::filesystem_error& error) {
    return cli::complain(error, cli::kBadInput);
  } catch (const std::exception& error) {
    return cli::complain(error, cli::kFailed);
  }
}
