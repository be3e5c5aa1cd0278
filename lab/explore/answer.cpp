#include <algorithm>
#include <charconv>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/base/text.hpp"
#include "lab/compare/lines.hpp"
#include "lab/explore/invariants.hpp"

namespace firedrill::lab {
namespace {

constexpr std::string_view kDataMark = "the data in ";
constexpr std::string_view kHistory = "the result of each run and task";

// A long fraction keeps 9 digits, since the order of a sum decides its last ones. A table's cells lose their
// padding.
std::string comparable_line(std::string_view line) {
  constexpr std::ptrdiff_t kLongFraction = 12;
  std::string plain;
  while (!line.empty()) {
    double number = 0;
    const bool is_digit = line[0] >= '0' && line[0] <= '9';
    const std::ptrdiff_t size =
        is_digit ? std::max<std::ptrdiff_t>(
                       std::from_chars(line.begin(), line.end(), number).ptr - line.begin(), 1)
                 : 1;
    const std::string_view word = line.substr(0, size);
    line.remove_prefix(size);
    if (word.contains('.') && (size >= kLongFraction || word.ends_with(".0") || word.contains('E'))) {
      plain += fmt::format("{:.9g}", number);
    } else if (word != " " || !(plain.ends_with('|') || plain.ends_with(' ') || line.starts_with('|') ||
                                line.starts_with(' '))) {
      plain += word;
    }
  }
  return plain;
}

bool takes_any_rows(const PlanNode& node) {
  return node.name == "CollectLimit" || std::ranges::any_of(node.children, takes_any_rows);
}

// Lines in any order, without plans, and without the tables that show() cut short from rows in no order.
std::string comparable_output(const sim::AttemptRecord& attempt) {
  const bool shows_any_rows =
      std::ranges::any_of(attempt.application.queries, [](const sim::QueryRecord& query) {
        return !query.plans.empty() && takes_any_rows(query.plans.front().description.root);
      });
  std::vector<std::string> lines;
  std::size_t table_start = 0;
  int rules = 0;
  bool in_plan = false;
  for (const std::string& line : split(attempt.stdout_text, '\n')) {
    in_plan = !line.empty() && (in_plan || (line.starts_with("== ") && line.ends_with("Plan ==")));
    if (line.starts_with("+-") && line.find_first_not_of("+-") == std::string::npos) {
      if (rules++ % 3 == 0) table_start = lines.size();
    } else if (shows_any_rows && line.starts_with("only showing top ")) {
      lines.resize(std::min(lines.size(), table_start + 1));
    } else if (!in_plan && !line.empty()) {
      lines.push_back(comparable_line(line));
    }
  }
  std::ranges::sort(lines);
  return fmt::to_string(fmt::join(lines, "\n"));
}

// When files change at a set moment, what a run reads depends on how fast it is.
bool races_with_data(const sim::Event& event) {
  const auto* change = std::get_if<sim::action::ChangeFiles>(&event.action);
  return change != nullptr && (std::holds_alternative<sim::trigger::At>(event.trigger) ||
                               std::holds_alternative<sim::trigger::Every>(event.trigger) ||
                               std::holds_alternative<sim::trigger::AtStage>(event.trigger));
}

// Their rows are the durations and costs of the simulation itself.
bool names_a_system_table(const sim::AttemptRecord& attempt) {
  const std::string source = attempt.program ? to_lower(attempt.program->source) : "";
  return source.contains("system.billing.") || source.contains("system.lakeflow.") ||
         source.contains("system.spark.");
}

}  // namespace

bool depends_on_timing(const Played& played) {
  for (const sim::RunRecord& run : played.record.runs) {
    for (const sim::JobTaskRecord& task : run.tasks) {
      if (std::ranges::any_of(task.attempts, names_a_system_table)) return true;
    }
  }
  // A run that was queued starts later, and may find other routine arrivals.
  const bool queued = std::ranges::any_of(played.record.runs,
                                          [](const sim::RunRecord& run) { return run.queued > Duration{}; });
  return std::ranges::any_of(played.scenario.simulation.events, [&](const sim::Event& event) {
    return races_with_data(event) &&
           (queued || !std::get<sim::action::ChangeFiles>(event.action).description.empty());
  });
}

Answer answer_of(const Played& played) {
  if (depends_on_timing(played)) return {};
  Answer answer;
  std::string history;
  for (const sim::RunRecord& run : played.record.runs) {
    history += fmt::format("{} {}\n", run.job, sim::result_name(run.result));
    for (const sim::JobTaskRecord& task : run.tasks)
      history += fmt::format("{} {}\n", task.task_key, sim::result_name(task.result));
    for (const sim::JobTaskRecord& task : run.tasks) {
      if (task.result != sim::Result::Success || task.attempts.empty() || !task.loop.empty()) continue;
      answer[fmt::format("the output of task {} in run {} of {}", task.task_key, run.number + 1, run.job)] =
          comparable_output(task.attempts.back());
    }
  }
  answer[std::string(kHistory)] = history;
  const auto failed = [](const sim::RunRecord& run) { return run.result != sim::Result::Success; };
  if (std::ranges::any_of(played.record.runs, failed)) return answer;
  for (const auto& [folder, print] : played.writes.written())
    answer[std::string(kDataMark) + folder] = fmt::format("{} rows, hash {:016x}", print.rows, print.hash);
  return answer;
}

bool can_compare(const Answer& calm, const Answer& actual) {
  const std::string history(kHistory);
  return calm.size() > 1 && actual.contains(history) && calm.at(history) == actual.at(history);
}

std::optional<Violation> check_answer(const Answer& calm, const Answer& actual) {
  const auto part_of = [](const Answer& answer, const std::string& name) {
    return answer.contains(name) ? answer.at(name) : "";
  };
  if (!can_compare(calm, actual)) return std::nullopt;

  Answer both = calm;
  both.insert(actual.begin(), actual.end());
  for (const std::string& name : both | std::views::keys) {
    const std::string before = part_of(calm, name);
    const std::string after = part_of(actual, name);
    if (before == after) continue;
    if (name.starts_with(kDataMark)) {
      const bool same_count = before.substr(0, before.find(',')) == after.substr(0, after.find(','));
      return Violation{same_count ? "same_answer" : "rows_written_once",
                       fmt::format("{} has {}; in the calm run it has {}", name,
                                   after.empty() ? "no rows" : after, before.empty() ? "no rows" : before)};
    }
    constexpr std::size_t kMostLines = 6;
    const std::vector<std::string> changes = line_changes(split(before, '\n'), split(after, '\n'));
    return Violation{"same_answer", fmt::format("{} differs from the calm run's:\n{}", name,
                                                fmt::join(changes | std::views::take(kMostLines), "\n"))};
  }
  return std::nullopt;
}

}  // namespace firedrill::lab
