#include "viz/terminal/report.hpp"

#include <algorithm>
#include <map>
#include <ranges>

#include <fmt/format.h>

#include "viz/terminal/program_lines.hpp"
#include "viz/terminal/stages.hpp"
#include "viz/terminal/text.hpp"

namespace firedrill::viz {
namespace {

constexpr std::size_t kBodyWidth = kPageWidth - 2;

std::string section(std::string_view heading, std::string_view body) {
  return body.empty() ? "" : fmt::format("\n{}\n{}", heading, indented(body, 2));
}

std::string verdict_text(const sim::Record& record, const sim::AttemptRecord& attempt) {
  const sim::RunRecord& run = record.runs.back();
  std::string text = fmt::format("{} after {} of simulated time", sim::result_name(run.result),
                                 duration_text(sim::whole_ms(run.duration)));
  if (const auto& error = attempt.error) {
    text += ": " + error->type;
    if (!error->condition.empty()) text += fmt::format(" [{}]", error->condition);
    if (error->line > 0) text += fmt::format(" at {}:{}", error->file, error->line);
  }
  const std::int64_t all = std::ssize(record.expectations);
  const std::int64_t held = std::ranges::count_if(record.expectations, &sim::Expectation::holds);
  if (all == 0) return text + '\n';
  if (held < all)
    return fmt::format("{}\nNOT AS EXPECTED: {} of {} failed.\n", text, all - held,
                       counted(all, "expectation"));
  return fmt::format("{}\nAs expected: {} of {} held.\n", text, held, counted(all, "expectation"));
}

std::string about_text(const sim::Outline& outline, const std::string& chosen) {
  std::string text = wrapped(outline.about, kBodyWidth);
  for (const auto& [name, about] : outline.variants) {
    if (name != chosen) continue;
    text += (text.empty() ? "" : "\n") +
            wrapped(fmt::format("Variant {}{}{}", name, about.empty() ? "" : ": ", about), kBodyWidth);
  }
  return text;
}

std::string cluster_text(const sim::Simulation& simulation) {
  const sim::ClusterSpec& cluster = simulation.clusters.front();
  const auto node_text = [](const sim::NodeType& node) {
    return fmt::format("{} ({}, {} heap)", node.name, counted(node.cores, "core"),
                       size_text(node.heap.count()));
  };
  const std::string most = cluster.max_workers ? fmt::format(" to {}", *cluster.max_workers) : "";
  std::string text = fmt::format("workers: {}{} x {}; driver: {}\n", cluster.workers, most,
                                 node_text(cluster.worker), node_text(cluster.driver));
  Conf::Entries settings = simulation.conf;
  settings.insert(cluster.spark_conf.begin(), cluster.spark_conf.end());
  for (const auto& [key, value] : settings) text += fmt::format("{} = {}\n", key, value);
  return text;
}

std::string timeline_text(const sim::Record& record, const sim::ApplicationRecord& application) {
  constexpr std::size_t kMostEvents = 30;
  std::multimap<sim::Instant, std::string> events;
  for (const auto& [at, description] : record.actions) events.emplace(at, "scenario: " + description);
  for (const sim::ClusterRecord& cluster : record.clusters) {
    for (const auto& [at, type, message] : cluster.events)
      events.emplace(at, fmt::format("cluster: {} {}", type, message));
  }
  for (const sim::ExecutorRecord& executor : application.executors) {
    if (executor.removed)
      events.emplace(*executor.removed, fmt::format("executor {}: {}", executor.id, executor.removal_reason));
  }
  std::vector<TextRow> rows;
  for (const auto& [at, text] : events | std::views::take(kMostEvents))
    rows.push_back({duration_text(sim::whole_ms(at)), text});
  if (rows.size() < events.size())
    rows.push_back({"", fmt::format("and {} more", events.size() - rows.size())});
  return table_text(rows, "rl");
}

std::string output_text(const sim::AttemptRecord& attempt, std::int64_t weight) {
  if (attempt.stdout_text.empty() || weight == 1) return attempt.stdout_text;
  const std::string note = fmt::format(
      "(Scaled: each row that exists stands for up to {}. Counts and sums above are those of the rows that "
      "exist; "
      "the metrics below are full size.)",
      count_text(weight));
  return indented(attempt.stdout_text, 0) + wrapped(note, kBodyWidth);
}

std::string error_text(const sim::Program& program, const sim::AttemptRecord& attempt) {
  if (!attempt.error)
    return attempt.exit_status == 0 ? ""
                                    : fmt::format("The program exited with status {}.", attempt.exit_status);
  const sim::ProgramError& error = *attempt.error;
  std::string text = wrapped(error.traceback, kBodyWidth);
  const std::vector<std::string> lines = lines_of(program.source);
  const OriginPtr& origin = error.origin;
  if (origin && origin->file == program.file && origin->line != error.line && origin->line >= 1 &&
      origin->line <= std::ssize(lines)) {
    while (text.ends_with("\n\n")) text.pop_back();
    text += fmt::format(
        "\nThe error surfaced on line {}, but the step that failed was recorded on line {}:\n  {}\n",
        error.line, origin->line, lines[origin->line - 1]);
  }
  return text;
}

std::string notices_text(const sim::Record& record) {
  std::string text;
  for (const std::string& notice : record.notices) text += wrapped(notice, kBodyWidth);
  return text;
}

std::string next_text(const sim::Outline& outline, const Invocation& invocation) {
  std::string run = "firedrill run " + shell_word(invocation.scenario);
  for (const std::string& folder : invocation.allowed_paths) run += " --allow-path " + shell_word(folder);
  std::string text;
  for (const auto& [name, about] : outline.variants) {
    if (name != invocation.variant) text += fmt::format("{} --variant {}\n", run, shell_word(name));
  }
  const std::string variant =
      invocation.variant.empty() ? "" : " --variant " + shell_word(invocation.variant);
  return text + fmt::format("{}{} --program my_fix.py\n", run, variant);
}

std::string expectations_text(const std::vector<sim::Expectation>& expectations) {
  std::string text;
  for (const sim::Expectation& expectation : expectations) {
    text += fmt::format("{}{}\n", expectation.holds ? "ok    " : "FAIL  ", expectation.text);
    for (const std::string& value : expectation.compared) text += indented(value, 8);
  }
  return text;
}

}  // namespace

std::string failed_expectations_text(const sim::Record& record) {
  std::vector<sim::Expectation> failed = record.expectations;
  std::erase_if(failed, [](const sim::Expectation& expectation) { return expectation.holds; });
  return printable(expectations_text(failed));
}

std::string report_text(const sim::Scenario& scenario, const sim::Record& record,
                        const Invocation& invocation) {
  const sim::Outline& outline = scenario.outline;
  if (record.runs.empty()) return "No run was started.\n" + printable(notices_text(record));
  sim::AttemptRecord attempt;
  for (const sim::JobTaskRecord& task : record.runs.back().tasks) {
    if (!task.attempts.empty() && !attempt.error) attempt = task.attempts.back();
  }
  const sim::Program program = attempt.program ? *attempt.program : sim::Program();
  const std::string scaled = scenario.largest_weight == 1 ? "" : " (at full size)";
  return printable(
      verdict_text(record, attempt) +
      section(outline.title.empty() ? "About" : outline.title, about_text(outline, invocation.variant)) +
      section("Cluster", cluster_text(scenario.simulation)) +
      section("Timeline", timeline_text(record, attempt.application)) +
      section("Program", program_lines_text(program, attempt)) +
      section("Output", output_text(attempt, scenario.largest_weight)) +
      section("Standard error", attempt.stderr_text) + section("Error", error_text(program, attempt)) +
      section("Stages" + scaled, stages_text(attempt.application)) +
      section("Notices", notices_text(record)) +
      section("Expectations", expectations_text(record.expectations)) +
      section("Try next", next_text(outline, invocation)));
}

}  // namespace firedrill::viz
