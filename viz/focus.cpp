#include "viz/focus.hpp"

#include <algorithm>
#include <charconv>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sim/scenario/input_error.hpp"

namespace firedrill::viz {
namespace {

bool is_named(const sim::StageRecord& stage, const std::string& name) {
  return name == stage_label(stage) || name == fmt::format("{}.{}", stage.id, stage.attempt);
}

std::string choices_text(std::vector<std::string> names) {
  constexpr std::size_t kMost = 20;
  if (names.empty()) return "there are none";
  if (names.size() > kMost) {
    names.resize(kMost);
    names.emplace_back("...");
  }
  return fmt::format("try one of: {}", fmt::join(names, ", "));
}

// The item with the greatest key, and of equals the last.
template <class Items>
const Items::value_type* most_telling(const Items& items, const auto& key) {
  const typename Items::value_type* best = nullptr;
  for (const auto& item : items) {
    if (best == nullptr || key(item) >= key(*best)) best = &item;
  }
  return best;
}

bool has_stage(const sim::AttemptRecord& attempt, const std::string& name) {
  return std::ranges::any_of(attempt.application.stages,
                             [&](const auto& stage) { return is_named(stage, name); });
}

const sim::AttemptRecord* telling_attempt(const sim::JobTaskRecord& task, const std::string& stage) {
  return most_telling(task.attempts, [&](const sim::AttemptRecord& attempt) {
    const bool failed = went_wrong(attempt.result);
    return std::tuple(has_stage(attempt, stage), failed, failed ? Duration{} : attempt.duration);
  });
}

const sim::JobTaskRecord* telling_task(const sim::RunRecord& run, const std::string& stage,
                                       const std::string& hinted) {
  return most_telling(run.tasks, [&](const sim::JobTaskRecord& task) {
    const sim::AttemptRecord* attempt = telling_attempt(task, stage);
    if (attempt == nullptr) return std::tuple(false, false, false, false, false, Duration::min());
    return std::tuple(has_stage(*attempt, stage), task.task_key == hinted,
                      std::ranges::contains(run.blockers, task.loop.empty() ? task.task_key : task.loop),
                      went_wrong(attempt->result), attempt->program != nullptr,
                      attempt->duration - attempt->setup);
  });
}

int choose_run(const sim::Record& record, const Selection& selection, const sim::FindingPlace& hint) {
  const int count = static_cast<int>(record.runs.size());
  if (selection.run) {
    if (*selection.run >= 1 && *selection.run <= count) return static_cast<int>(*selection.run);
    throw sim::InputError(
        fmt::format("--run {}: {}", *selection.run,
                    count == 0 ? "nothing ran" : fmt::format("the runs are numbered from 1 to {}", count)));
  }
  const auto fits = [&](const sim::RunRecord& run) {
    return selection.task.empty() || run.find(selection.task);
  };
  if (hint.run && *hint.run < count && fits(record.runs[*hint.run])) return *hint.run + 1;
  for (int number = count; number >= 1; --number) {
    const sim::RunRecord& run = record.runs[number - 1];
    if (!run.tasks.empty() && fits(run) && (!run.parent || !selection.task.empty())) return number;
  }
  return count;
}

std::optional<int> whole_number(const std::string& text) {
  int number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc{} && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

void choose_task(Focus& focus, const Selection& selection, const std::string& hinted) {
  if (!selection.task.empty()) {
    focus.task = focus.run->find(selection.task);
    if (focus.task != nullptr) return;
    if (!selection.stage.empty()) focus.spark_task = whole_number(selection.task);
    if (!focus.spark_task) {
      std::vector<std::string> keys;
      keys.reserve(focus.run->tasks.size());
      for (const sim::JobTaskRecord& task : focus.run->tasks) keys.push_back(task.task_key);
      throw sim::InputError(fmt::format(
          "--task {}: run {} has no such task; {}{}", selection.task, focus.run_number, choices_text(keys),
          whole_number(selection.task) ? ". For a Spark task, add --stage" : ""));
    }
  }
  focus.task = telling_task(*focus.run, selection.stage, hinted);
}

void choose_stage(Focus& focus, const std::string& name, const sim::FindingPlace& hint) {
  if (focus.attempt != nullptr) {
    const bool failed = went_wrong(focus.attempt->result);
    focus.stage = most_telling(focus.attempt->application.stages, [&](const sim::StageRecord& stage) {
      return std::tuple(is_named(stage, name), stage.id == hint.stage && stage.attempt == hint.stage_attempt,
                        failed && stage.failure, stage.duration);
    });
  }
  if (name.empty() || (focus.stage != nullptr && is_named(*focus.stage, name))) return;
  std::vector<std::string> names;
  if (focus.attempt != nullptr) {
    for (const sim::StageRecord& stage : focus.attempt->application.stages)
      names.push_back(stage_label(stage));
  }
  throw sim::InputError(fmt::format("--stage {}: no such stage ran; {}", name, choices_text(names)));
}

}  // namespace

std::string stage_label(const sim::StageRecord& stage) {
  return stage.attempt == 0 ? std::to_string(stage.id) : fmt::format("{}.{}", stage.id, stage.attempt);
}

bool went_wrong(sim::Result result) {
  return result == sim::Result::Failed || result == sim::Result::TimedOut;
}

Focus find_focus(const sim::Record& record, const Selection& selection, bool follow_findings) {
  sim::FindingPlace hint;
  if (follow_findings && !record.findings.empty()) hint = record.findings.front().place;

  Focus focus{.run_number = choose_run(record, selection, hint)};
  if (focus.run_number > 0) {
    focus.run = &record.runs[focus.run_number - 1];
    if (hint.run != focus.run_number - 1) hint = {};
    choose_task(focus, selection, hint.task);
  }
  if (focus.task != nullptr) {
    const bool is_hinted = focus.task->task_key == hint.task && hint.attempt && selection.stage.empty() &&
                           *hint.attempt < std::ssize(focus.task->attempts);
    focus.attempt =
        is_hinted ? &focus.task->attempts[*hint.attempt] : telling_attempt(*focus.task, selection.stage);
    if (!is_hinted) hint = {};
  }
  choose_stage(focus, selection.stage, hint);
  if (focus.spark_task &&
      !std::ranges::contains(focus.stage->tasks, *focus.spark_task, &sim::TaskRecord::index))
    throw sim::InputError(
        fmt::format("--task {}: stage {} started no such task", selection.task, selection.stage));
  return focus;
}

}  // namespace firedrill::viz
