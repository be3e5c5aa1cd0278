#include "viz/terminal/runs.hpp"

#include <algorithm>
#include <map>
#include <ranges>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/values/datetime_text.hpp"
#include "sim/record/baseline.hpp"
#include "viz/focus.hpp"
#include "viz/terminal/text.hpp"
#include "viz/terminal/timeline.hpp"

namespace firedrill::viz {
namespace {

constexpr std::size_t kMostTrendRuns = 21;

struct NumberedRun {
  int number;
  const sim::RunRecord* run;
};

std::vector<NumberedRun> last_runs(const sim::Record& record, const std::string& job, std::size_t most) {
  std::vector<NumberedRun> runs;
  for (int number = static_cast<int>(record.runs.size()); number >= 1 && runs.size() < most; --number) {
    if (record.runs[number - 1].job == job) runs.push_back({number, &record.runs[number - 1]});
  }
  std::ranges::reverse(runs);
  return runs;
}

std::string_view result_sign(sim::Result result) {
  if (result == sim::Result::Success || result == sim::Result::SuccessWithFailures) return "✓";
  if (went_wrong(result)) return "✗";
  return result == sim::Result::UpstreamFailed ? "·" : result == sim::Result::Canceled ? "c" : "-";
}

bool has_failed_attempt(const sim::JobTaskRecord& task) {
  return std::ranges::any_of(task.attempts, went_wrong, &sim::AttemptRecord::result);
}

std::string_view task_sign(const sim::JobTaskRecord& task) {
  return task.result == sim::Result::Success && has_failed_attempt(task) ? "↻" : result_sign(task.result);
}

std::string run_note(const sim::RunRecord& run, const std::optional<sim::Baseline>& baseline) {
  std::vector<std::string> notes;
  const std::int64_t ms = sim::working_ms(run);
  if (baseline && baseline->median_ms > 0 && sim::is_jump(*baseline, ms))
    notes.push_back(
        fmt::format("SLOW {:.1f}x", static_cast<double>(ms) / static_cast<double>(baseline->median_ms)));
  notes.append_range(run.blockers);
  if (!run.repairs.empty()) notes.push_back(counted(std::ssize(run.repairs), "repair"));
  if (run.queued > Duration{}) notes.push_back("queued " + duration_text(sim::whole_ms(run.queued)));
  return fmt::format("{}", fmt::join(notes, ", "));
}

std::string task_note(const sim::RunRecord& run, const sim::JobTaskRecord& task,
                      const std::string& shown_parent) {
  std::vector<std::string> notes;
  if (std::ranges::contains(run.blockers, task.task_key)) notes.emplace_back("← BLOCKER");
  if (task.outcome) notes.push_back(fmt::format("was {}", *task.outcome));
  if (task.attempts.size() > 1) notes.push_back(counted(std::ssize(task.attempts), "attempt"));
  if (!task.attempts.empty() && task.attempts.back().repair > 0)
    notes.push_back(fmt::format("repair {}", task.attempts.back().repair));
  if (!task.loop.empty()) notes.emplace_back("for each");
  std::vector<std::string> others = task.depends_on;
  std::erase(others, shown_parent);
  if (!others.empty()) notes.push_back(fmt::format("also after {}", fmt::join(others, ", ")));
  if (!task.run_if.empty() && task.run_if != "ALL_SUCCESS") notes.push_back("if " + task.run_if);
  return fmt::format("{}", fmt::join(notes, ", "));
}

std::string attempts_bar(const sim::RunRecord& run, const sim::JobTaskRecord& task, std::int64_t cells) {
  std::vector<std::string_view> bar(cells, "·");
  for (const sim::AttemptRecord& attempt : task.attempts) {
    if (cells == 0) break;
    const auto cell = [&](Duration offset) {
      return cell_of(attempt.start + offset, run.start, run.duration, cells);
    };
    const std::int64_t last = cell(attempt.duration);
    for (std::int64_t at = cell({}); at <= last; ++at) {
      if (bar[at] != "✗") bar[at] = at < cell(attempt.setup) ? "░" : "█";
    }
    if (went_wrong(attempt.result)) bar[last] = "✗";
  }
  return fmt::format("{}", fmt::join(bar, ""));
}

// The graph as a tree, in which a task hangs from the deepest of those that it depends on.
class TaskTree {
 public:
  struct Line {
    const sim::JobTaskRecord* task;
    std::string parent;
    std::string branches;
  };
  std::vector<Line> lines;

  explicit TaskTree(const sim::RunRecord& run) {
    for (const sim::JobTaskRecord& task : run.tasks) by_key_[task.task_key] = &task;
    for (const sim::JobTaskRecord& task : run.tasks) children_[parent_of(task)].push_back(&task);
    add_children("", "");
  }

 private:
  static constexpr std::size_t kDeepestIndent = 16;

  std::string parent_of(const sim::JobTaskRecord& task) {
    if (task.depends_on.empty() || !task.loop.empty()) return task.loop;
    const std::string key =
        std::ranges::max(task.depends_on, {}, [&](const std::string& each) { return depth_of(each); });
    return by_key_.contains(key) ? key : "";
  }
  int depth_of(const std::string& key) {
    if (!by_key_.contains(key)) return 0;
    const auto [entry, is_new] = depths_.emplace(key, 0);
    if (is_new) entry->second = 1 + depth_of(parent_of(*by_key_[key]));
    return entry->second;
  }
  void add_children(const std::string& parent, const std::string& margin) {
    for (const sim::JobTaskRecord* task : children_[parent]) {
      const bool is_last = task == children_[parent].back();
      lines.push_back({task, parent, parent.empty() ? "" : margin + (is_last ? "└ " : "├ ")});
      const bool stays = parent.empty() || columns_of(margin) >= kDeepestIndent;
      if (!task->task_key.empty())
        add_children(task->task_key, stays ? margin : margin + (is_last ? "  " : "│ "));
    }
  }

  std::map<std::string, const sim::JobTaskRecord*> by_key_;
  std::map<std::string, int> depths_;
  std::map<std::string, std::vector<const sim::JobTaskRecord*>> children_;
};

// How wide a column of bars can be in a table whose other columns are filled in.
std::int64_t room_for_bars(const std::vector<TextRow>& rows, std::string_view alignment, std::size_t width) {
  std::size_t used = 0;
  for (const std::string& line : lines_of(table_text(rows, alignment)))
    used = std::max(used, columns_of(line));
  return std::clamp<std::int64_t>(static_cast<std::int64_t>(width) - static_cast<std::int64_t>(used) - 2, 0,
                                  40);
}

}  // namespace

std::string error_headline(const sim::ProgramError& error) {
  return error.type + (error.condition.empty() ? "" : fmt::format(" [{}]", error.condition)) +
         (error.line > 0 ? fmt::format(" at {}:{}", error.file, error.line) : "");
}

std::string run_trend_text(const sim::Record& record, const std::string& job, std::size_t width) {
  const std::vector<NumberedRun> runs = last_runs(record, job, kMostTrendRuns);
  const std::optional<sim::Baseline> baseline = sim::job_baseline(record, job);
  std::vector<TextRow> rows{{"run", "started", "result", "duration", "", ""}};
  std::int64_t longest = 1;
  for (const auto& [number, run] : runs) {
    longest = std::max(longest, sim::working_ms(*run));
    rows.push_back({std::to_string(number),
                    timestamp_text(sim::micros_since_1970(record.start_micros, run->start)).substr(5, 11),
                    std::string(sim::result_name(run->result)), duration_text(sim::working_ms(*run)), "",
                    run_note(*run, baseline)});
  }
  constexpr std::string_view kAlignment = "rllrll";
  const std::int64_t cells = room_for_bars(rows, kAlignment, width);
  const auto length = [&](std::int64_t ms) { return ((ms * cells) + longest - 1) / longest; };
  for (std::size_t at = 0; at < runs.size(); ++at) {
    const std::int64_t ms = sim::working_ms(*runs[at].run);
    const std::int64_t usual = length(baseline ? std::min(ms, baseline->high_ms) : ms);
    rows[at + 1][4] = repeated("▒", usual) + repeated("█", length(ms) - usual);
  }
  std::string notes;
  const std::int64_t earlier = std::ranges::count(record.runs, job, &sim::RunRecord::job) - std::ssize(runs);
  if (earlier > 0) notes += fmt::format("After {}. ", counted(earlier, "earlier run"));
  if (baseline) {
    notes += fmt::format("Baseline: {}, usually {} to {}; █ is time beyond that.",
                         duration_text(baseline->median_ms), duration_text(baseline->low_ms),
                         duration_text(baseline->high_ms));
  }
  return table_text(rows, kAlignment) + wrapped(notes, width);
}

std::string run_matrix_text(const sim::Record& record, const std::string& job, std::size_t width) {
  const std::size_t label_width = width / 3;
  const std::size_t cell_width = std::to_string(record.runs.size()).size() + 1;
  const std::vector<NumberedRun> runs = last_runs(record, job, (width - label_width - 2) / cell_width);
  std::vector<std::string> keys;
  std::vector<TextRow> rows{{"run", ""}};
  for (const auto& [number, run] : runs) {
    rows.front()[1] += fmt::format("{:>{}}", number, cell_width);
    for (const sim::JobTaskRecord& task : run->tasks) {
      if (!std::ranges::contains(keys, task.task_key)) keys.push_back(task.task_key);
    }
  }
  if (keys.size() < 2) return {};
  for (const std::string& key : keys) {
    TextRow& row = rows.emplace_back(TextRow{clipped(key, label_width), ""});
    for (const NumberedRun& each : runs) {
      const sim::JobTaskRecord* task = each.run->find(key);
      row[1].append(cell_width - 1, ' ').append(task == nullptr ? " " : task_sign(*task));
    }
  }
  return table_text(rows, "ll") +
         wrapped("✓ succeeded  ↻ after a retry or repair  ✗ failed  · upstream failed  c canceled  - skipped",
                 width);
}

std::string task_graph_text(const sim::RunRecord& run, std::size_t width) {
  const TaskTree tree(run);
  std::vector<TextRow> rows;
  for (const auto& [task, parent, branches] : tree.lines) {
    Duration spent{};
    for (const sim::AttemptRecord& attempt : task->attempts) spent += attempt.duration;
    rows.push_back({fmt::format("{}{} {}", branches, task_sign(*task), task->task_key),
                    std::string(sim::result_name(task->result)),
                    task->attempts.empty() ? "" : duration_text(sim::whole_ms(spent)), "",
                    task_note(run, *task, parent)});
  }
  constexpr std::string_view kAlignment = "llrll";
  const std::int64_t cells = room_for_bars(rows, kAlignment, width);
  for (std::size_t at = 0; at < rows.size(); ++at)
    rows[at][3] = attempts_bar(run, *tree.lines[at].task, cells < 8 ? 0 : cells);
  return table_text(rows, kAlignment);
}

std::string repairs_text(const sim::RunRecord& run) {
  if (run.repairs.empty()) return {};
  const auto row = [&](std::string name, const sim::PassRecord& pass, std::string tasks) {
    return TextRow{std::move(name), "at " + duration_text(sim::whole_ms(pass.start)),
                   std::string(sim::result_name(pass.result)), duration_text(sim::whole_ms(pass.duration)),
                   std::move(tasks)};
  };
  std::vector<TextRow> rows{row("original", run.original, "")};
  for (const sim::PassRecord& pass : run.repairs)
    rows.push_back(row(fmt::format("repair {}", rows.size()), pass,
                       fmt::format("took up {}", fmt::join(pass.tasks, ", "))));
  return table_text(rows, "lllrl");
}

std::string attempts_text(const sim::JobTaskRecord& task, std::size_t most) {
  std::vector<TextRow> rows;
  for (const sim::AttemptRecord& attempt : task.attempts | std::views::take(most)) {
    rows.push_back(
        {fmt::format(
             "{}attempt {}{}", attempt.iteration ? fmt::format("iteration {}, ", *attempt.iteration) : "",
             attempt.number + 1, attempt.repair > 0 ? fmt::format(" (repair {})", attempt.repair) : ""),
         "at " + duration_text(sim::whole_ms(attempt.start)), std::string(sim::result_name(attempt.result)),
         duration_text(sim::whole_ms(attempt.duration)),
         attempt.error ? error_headline(*attempt.error) : ""});
  }
  const std::int64_t rest = std::ssize(task.attempts) - std::ssize(rows);
  return table_text(rows, "lllrl") + (rest == 0 ? "" : fmt::format("and {} more\n", rest));
}

}  // namespace firedrill::viz
