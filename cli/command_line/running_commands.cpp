#include "cli/command_line/options.hpp"
#include "viz/terminal/text.hpp"

namespace firedrill::cli {
namespace {

void add_simulation_options(CLI::App& command, SimulationOptions& options) {
  add_repeated(command, "--conf", options.conf, "A Spark setting; repeat it for more")
      ->type_name("KEY=VALUE");
  add_integer(command, "--seed", "The seed of all randomness", 0, INT64_MAX,
              [&](std::int64_t seed) { options.seed = seed; });
  add_path(command, "--event-log", options.event_log, "Write Spark's event log here");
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

// A command whose report suggests further commands, and so must know how it was called.
template <class Options>
std::pair<CLI::App&, Options&> add_reporter(CommandLine& line, const CommandHelp& help,
                                            int (*action)(const Options&)) {
  const auto options = std::make_shared<Options>();
  const auto report = [&line, name = help.name, options, action] {
    remember_typed(*line.definitions().get_subcommand(name), options->view);
    return action(*options);
  };
  return {line.add(help, report), *options};
}

void add_story_options(CLI::App& command, RunOptions& options) {
  add_scenario_argument(command, options.scenario);
  command.add_option("--variant", options.variant, "Run this variant of it")->type_name(kVariantValue);
  add_repeated(command, "--program", options.programs,
               "Run this program in place of a task's; repeat it for more")
      ->type_name(kProgramValue);
  add_repeated(command, "--then", options.then,
               "Take this action once all before it has ended; repeat it for more")
      ->type_name("ACTION");
  add_scale(command, options.scale);
  command.add_option("--student", options.student, "Give an exercise this student's figures")
      ->type_name("ID");
  add_simulation_options(command, options.simulation);
  add_sandbox_options(command, options.simulation.host, options.allowed_paths);
}

void add_run(CommandLine& line) {
  auto [command, options] = add_reporter(
      line,
      {"run",
       "Simulate a scenario and report what happened",
       {"firedrill run stuck-at-199 --html report.html", "firedrill run bad-cast --variant try-cast",
        "firedrill run repair --then 'grant: {object: main.gold, to: etl}' --then 'repair: daily_sales'"}},
      run);
  add_story_options(command, options);
  command.get_option("--variant")->description("Run this variant of it, or all side by side");
  command.add_flag("--json", options.json, "Print the record alone, as JSON");
  command.add_flag("--no-findings", options.no_findings, "Leave out the diagnosis, to work it out yourself");
  add_view_options(command, options.view);
}

void add_submit(CommandLine& line) {
  auto [command, options] = line.add(
      {"submit",
       "Run a program on local files, like spark-submit",
       {"firedrill submit job.py", "firedrill submit --master 'local[4]' job.py -- --day 2024-03-11"}},
      submit);
  add_path(command, "program", options.program, "PROGRAM.py or QUERY.sql")->required();
  command.add_option("arguments", options.arguments, "For the program; put -- before any that start with -")
      ->type_name(kFileValue);
  line.pass_verbatim(command, options.verbatim_arguments);
  CLI::Option* master = command.add_option("--master", options.master, "Local mode")->type_name("local[N]");
  add_path(command, "--cluster", options.cluster, "A YAML file that describes a cluster")->excludes(master);
  add_page_option(command, options.html);
  add_simulation_options(command, options.simulation);
  add_host_options(command, options.simulation.host);
}

void add_sql(CommandLine& line) {
  auto [command, options] = line.add(
      {"sql",
       "Simulate a scenario, then query its system tables and data",
       {"firedrill sql repair 'select task_key, result_state from system.lakeflow.job_task_run_timeline'"}},
      query);
  add_story_options(command, options.run);
  command.add_option("query", options.query, "A Spark SQL statement")->required();
  add_integer(command, "--limit", "The most rows to print; 1000 by default", 0, 1'000'000,
              [&](std::int64_t rows) { options.limit = rows; });
}

void add_diagnose(CommandLine& line) {
  auto [command, options] = add_reporter(
      line,
      {"diagnose",
       "Explain a saved run or a real Spark event log",
       {"firedrill run stuck-at-199 --event-log events.jsonl", "firedrill diagnose events.jsonl"}},
      diagnose);
  add_path(command, "file", options.file, "A record, an event log, or a folder of logs")->required();
  command.add_flag("--json", options.json, "Print the findings alone, as JSON");
  add_view_options(command, options.view);
}

}  // namespace

void add_running_commands(CommandLine& line) {
  line.start_group("RUNNING");
  line.add({"list", "List the bundled drills and exercises", {"firedrill list"}}, list);
  add_run(line);
  add_submit(line);
  add_sql(line);
  add_diagnose(line);
}

}  // namespace firedrill::cli
