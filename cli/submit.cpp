#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "cli/report.hpp"
#include "engine/io/file_system.hpp"
#include "lab/diagnosis/diagnose.hpp"
#include "sim/platform/simulate.hpp"
#include "sim/scenario/cluster.hpp"
#include "sim/scenario/program.hpp"
#include "sim/scenario/scenario.hpp"
#include "viz/terminal/text.hpp"

namespace firedrill::cli {
namespace {

// Output that is printed as it comes is not in the record, and the page needs it there.
std::function<void(std::string_view)> keeping_in(std::string& copy, void (*write)(std::string_view)) {
  return [&copy, write](std::string_view text) {
    copy += text;
    write(text);
  };
}

}  // namespace

int submit(const SubmitOptions& options) {
  const auto& [host, conf, seed, event_log] = options.simulation;
  sim::Program program = sim::read_program(options.program);
  program.arguments = options.arguments;
  program.arguments.append_range(options.verbatim_arguments);
  sim::Simulation simulation{
      .jobs = {sim::single_program_job(std::move(program))},
      .options = {.python = host.python,
                  .seed = static_cast<std::uint64_t>(seed.value_or(0)),
                  .threads = host.threads},
      .start_micros = sim::kDefaultStartMicros,
      .files = local_file_system(),
      .conf = sim::read_conf_options(conf),
      .print = print,
      .print_error = print_error,
  };
  if (!options.master.empty()) simulation.conf["spark.master"] = options.master;
  if (!options.cluster.empty()) sim::read_cluster_file(options.cluster, simulation);
  std::string printed;
  std::string printed_errors;
  if (!options.html.empty()) {
    simulation.print = keeping_in(printed, print);
    simulation.print_error = keeping_in(printed_errors, print_error);
  }

  sim::Record record = sim::simulate(simulation);
  sim::AttemptRecord& attempt = record.runs.back().tasks.back().attempts.back();
  attempt.stdout_text = std::move(printed);
  attempt.stderr_text = std::move(printed_errors);
  for (const std::string& notice : record.notices)
    print_error(viz::printable(fmt::format("notice: {}\n", notice)));
  if (const auto& error = attempt.error) {
    print_error(viz::printable(viz::indented(error->traceback, 0)));
  }
  write_event_log(event_log, record);
  if (!options.html.empty()) record.findings = lab::diagnose(record);
  write_page(options.html, record, {.title = options.program.filename().string()});
  return record.runs.back().result == sim::Result::Success ? kSucceeded : kFailed;
}

}  // namespace firedrill::cli
