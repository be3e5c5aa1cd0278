#include "viz/terminal/report.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "viz/terminal/next_steps.hpp"
#include "viz/terminal/platform.hpp"
#include "viz/terminal/program_lines.hpp"
#include "viz/terminal/runs.hpp"
#include "viz/terminal/stages.hpp"
#include "viz/terminal/timeline.hpp"

namespace firedrill::viz {
namespace {

constexpr std::size_t kMostListed = 12;
constexpr std::size_t kMostFullFindings = 3;
constexpr std::size_t kEverything = SIZE_MAX >> 1;

std::string expectations_verdict(const sim::Record& record) {
  const std::int64_t all = std::ssize(record.expectations);
  const std::int64_t held = std::ranges::count_if(record.expectations, &sim::Expectation::holds);
  if (all == 0) return {};
  return held < all
             ? fmt::format("NOT AS EXPECTED: {} of {} failed.", all - held, counted(all, "expectation"))
             : fmt::format("As expected: {} of {} held.", held, counted(all, "expectation"));
}

std::string expectations_text(const sim::Record& record, bool only_failed) {
  std::string text;
  for (const sim::Expectation& expectation : record.expectations) {
    if (only_failed && expectation.holds) continue;
    text += fmt::format("{}{}\n", expectation.holds ? "ok    " : "FAIL  ", expectation.text);
    for (const std::string& value : expectation.compared) text += indented(value, 8);
  }
  return text;
}

std::string finding_text(const sim::Finding& finding, bool with_fixes) {
  std::string text = indented(finding.evidence, 0);
  if (!with_fixes) return text;
  if (!finding.fixes.empty()) text += "Fixes, from least to most effort:\n";
  for (const auto& [at, fix] : std::views::enumerate(finding.fixes))
    text += fmt::format("  {}. {}\n", at + 1, fix);
  if (!finding.false_fixes.empty()) text += "Will not help:\n";
  for (const std::string& fix : finding.false_fixes) text += fmt::format("  - {}\n", fix);
  return text;
}

std::string last_lines(const std::string& text, std::size_t most) {
  const std::vector<std::string> lines = lines_of(text);
  if (lines.size() <= most) return text;
  return fmt::format("({} before these)\n{}\n",
                     counted(static_cast<std::int64_t>(lines.size() - most), "line"),
                     fmt::join(lines | std::views::drop(lines.size() - most), "\n"));
}

class TerminalReport {
 public:
  TerminalReport(const sim::Record& record, const Caption& caption, const ReportOptions& options)
      : record_(record),
        caption_(caption),
        options_(options),
        spoils_(options.spoilers == Spoilers::Shown),
        focus_(find_focus(record, options.selection, spoils_)),
        sheet_(options.screen) {}

  std::string write() {
    const Selection& selection = options_.selection;
    sheet_.headline(verdict_line(record_, focus_));
    if (selection.empty()) add_overview();
    if (focus_.run != nullptr && selection.task.empty() && selection.stage.empty()) add_run();
    if (focus_.task != nullptr && selection.stage.empty()) add_task(!selection.task.empty());
    if (focus_.stage != nullptr) add_stage(!selection.stage.empty());
    if (selection.stage.empty()) add_surroundings(!selection.empty());
    if (selection.empty() && spoils_) sheet_.prose("Expectations", expectations_text(record_, false));
    sheet_.commands("Try next", next_steps_text(record_, focus_, caption_, options_));
    return sheet_.text();
  }

 private:
  void add_overview() {
    if (spoils_) sheet_.headline(expectations_verdict(record_));
    std::string about = spoils_ ? indented(caption_.about, 0) : "";
    if (!caption_.variant.empty())
      about += fmt::format("Variant {}{}", caption_.variant,
                           spoils_ && !caption_.variant_about.empty() ? ": " + caption_.variant_about : "");
    if (about.empty()) {
      sheet_.headline(caption_.title);
    } else {
      sheet_.prose(caption_.title.empty() ? "About" : caption_.title, about);
    }
    for (const auto& [at, finding] : std::views::enumerate(record_.findings)) {
      if (spoils_)
        sheet_.prose(fmt::format("Finding {} ({}): {}", at + 1, finding.cause, finding.title),
                     finding_text(finding, std::cmp_less(at, kMostFullFindings)));
    }
    if (record_.runs.size() < 2) return;
    std::vector<std::string> jobs;
    for (const sim::RunRecord& run : record_.runs) {
      if (std::ranges::contains(jobs, run.job)) continue;
      jobs.push_back(run.job);
      sheet_.drawing("Runs of " + run.job, run_trend_text(record_, run.job, sheet_.body_width()));
      if (std::ranges::count(record_.runs, run.job, &sim::RunRecord::job) > 1)
        sheet_.drawing("Matrix of " + run.job, run_matrix_text(record_, run.job, sheet_.body_width()));
    }
  }

  void add_run() {
    const sim::RunRecord& run = *focus_.run;
    if (run.tasks.size() > 1)
      sheet_.drawing(fmt::format("Tasks of {}, run {}", run.job, focus_.run_number),
                     task_graph_text(run, sheet_.body_width()));
    sheet_.drawing("Repairs", repairs_text(run));
    for (const sim::JobTaskRecord& task : run.tasks) {
      if (&task != focus_.task && !task.attempts.empty())
        sheet_.verbatim("Output of " + task.task_key,
                        last_lines(task.attempts.back().stdout_text, kMostListed));
    }
  }

  void add_task(bool in_full) {
    const sim::JobTaskRecord& task = *focus_.task;
    const std::string of_task = focus_.run->tasks.size() > 1 ? " of " + task.task_key : "";
    if (task.attempts.size() > 1 || (in_full && !task.attempts.empty()))
      sheet_.drawing("Attempts" + of_task, attempts_text(task, in_full ? kEverything : kMostListed));
    if (focus_.attempt == nullptr) {
      const auto& blockers = focus_.run->blockers;
      sheet_.prose(
          "Task " + task.task_key,
          fmt::format(
              "{}: it never started.{}", sim::result_name(task.result),
              blockers.empty() ? "" : fmt::format(" The run is blocked by {}.", fmt::join(blockers, ", "))));
      return;
    }
    const sim::AttemptRecord& attempt = *focus_.attempt;
    const std::string of_attempt =
        of_task + (task.attempts.size() > 1 ? fmt::format(" (attempt {})", attempt.number + 1) : "");
    sheet_.prose("Error" + of_attempt, error_text(attempt));
    sheet_.drawing("Program" + of_attempt, program_lines_text(attempt, in_full, sheet_.body_width()));
    sheet_.verbatim("Output" + of_attempt, output_text(attempt));
    sheet_.verbatim("Standard error" + of_attempt, attempt.stderr_text);
    if (&attempt != &task.attempts.back())
      sheet_.verbatim("Output" + of_task + " (last attempt)", output_text(task.attempts.back()));
    if (attempt.application.stages.size() > 1) {
      sheet_.drawing(
          "Stages" + of_attempt + (caption_.largest_weight == 1 ? "" : " (at full size)"),
          stage_list_text(attempt.application, *focus_.stage, in_full ? kEverything : kMostListed));
    }
  }

  void add_stage(bool in_full) {
    const sim::StageRecord& stage = *focus_.stage;
    sheet_.prose(stage_heading(stage), stage_story_text(stage));
    if (focus_.spark_task) {
      sheet_.drawing(fmt::format("Task {}", *focus_.spark_task), spark_task_text(stage, *focus_.spark_task));
      return;
    }
    sheet_.drawing("", stage_summary_text(stage, sheet_.body_width()));
    sheet_.drawing("", stage_timeline_text(focus_.attempt->application, stage, sheet_.body_width()));
    if (in_full) sheet_.drawing("Slowest tasks", slowest_tasks_text(stage));
  }

  void add_surroundings(bool in_full) {
    if (focus_.attempt != nullptr) {
      sheet_.prose("Cluster", cluster_text(record_, *focus_.attempt));
      sheet_.drawing("Libraries", libraries_text(record_, *focus_.attempt, in_full));
    }
    sheet_.prose("Init scripts", init_scripts_text(record_, in_full));
    sheet_.drawing("Events", events_text(record_, focus_, options_.spoilers, in_full));
    sheet_.drawing("Notifications", notifications_text(record_, in_full ? focus_.run : nullptr));
    sheet_.prose("Notices", fmt::format("{}", fmt::join(record_.notices, "\n")));
  }

  [[nodiscard]] std::string output_text(const sim::AttemptRecord& attempt) const {
    if (attempt.stdout_text.empty() || caption_.largest_weight == 1) return attempt.stdout_text;
    return indented(attempt.stdout_text, 0) +
           wrapped(fmt::format("(Scaled: each row that exists stands for up to {}. Counts and sums above are "
                               "those of the "
                               "rows that exist; the metrics are full size.)",
                               count_text(caption_.largest_weight)),
                   sheet_.body_width());
  }

  const sim::Record& record_;
  const Caption& caption_;
  const ReportOptions& options_;
  bool spoils_;
  Focus focus_;
  Sheet sheet_;
};

}  // namespace

std::string verdict_line(const sim::Record& record, const Focus& focus) {
  if (focus.run == nullptr) return "Nothing ran.";
  const sim::RunRecord& run = *focus.run;
  const bool was_cut_off = focus.attempt != nullptr &&
                           std::ranges::any_of(focus.attempt->application.stages, &sim::StageRecord::running);
  std::string text = fmt::format("{} after {}", was_cut_off ? "STILL RUNNING" : sim::result_name(run.result),
                                 duration_text(sim::whole_ms(run.duration)));
  if (!run.repairs.empty()) text += " and " + counted(std::ssize(run.repairs), "repair");
  if (record.runs.size() > 1)
    text += fmt::format(" (run {} of {}, {})", focus.run_number, record.runs.size(), run.job);
  if (run.result != sim::Result::Success && focus.attempt != nullptr && focus.attempt->error)
    text += fmt::format(": {}{}", run.tasks.size() > 1 ? focus.task->task_key + ", " : "",
                        error_headline(*focus.attempt->error));
  const auto failed = std::ranges::count_if(record.runs, went_wrong, &sim::RunRecord::result);
  std::vector<std::string> others;
  if (record.runs.size() > 1 && failed > 0)
    others.push_back(fmt::format("{} of {} runs failed.", failed, record.runs.size()));
  if (&run != &record.runs.back())
    others.push_back(fmt::format("The last run ended as {}.", sim::result_name(record.runs.back().result)));
  if (!others.empty()) text += fmt::format("\n{}", fmt::join(others, " "));
  return text;
}

std::string failed_expectations_text(const sim::Record& record) {
  return printable(expectations_text(record, true));
}

std::string report_text(const sim::Record& record, const Caption& caption, const ReportOptions& options) {
  return TerminalReport(record, caption, options).write();
}

}  // namespace firedrill::viz
