#include "lab/diagnosis/failures/failure.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "engine/base/text.hpp"
#include "sim/record/summary.hpp"

namespace firedrill::lab {
namespace {

bool has_failed(const sim::TaskRecord& task) {
  return task.failure && task.failure->kind != sim::TaskFailure::Kind::Killed;
}

// The line that says what went wrong, without the wrappers of Py4J and the scheduler.
std::string summary_of(std::string_view message) {
  if (trim(message).starts_with("An error occurred while calling") && message.contains("\n: "))
    message.remove_prefix(message.find("\n: ") + 3);
  if (const std::size_t at = message.find("most recent failure: "); at != std::string_view::npos) {
    if (const std::size_t cause = message.find("): ", at); cause != std::string_view::npos)
      message.remove_prefix(cause + 3);
  }
  if (const std::size_t at = message.rfind("Traceback (most recent call last)");
      at != std::string_view::npos) {
    const std::vector<std::string> lines = split(message.substr(at), '\n');
    const auto raised = std::ranges::find_if(lines | std::views::drop(1), [](const std::string& line) {
      return !line.empty() && !line.starts_with(' ');
    });
    if (raised != lines.end()) return gist(*raised);
  }
  return gist(message.substr(0, message.find(" SQLSTATE: ")));
}

Failure saying(Failure failure, const std::string& message, const sim::StageRecord* stage) {
  failure.text = message;
  failure.summary = summary_of(message);
  failure.stage = stage;
  if (stage != nullptr) {
    failure.place.stage = stage->id;
    failure.place.stage_attempt = stage->attempt;
  }
  return failure;
}

Failure fatal_failure(const Failure& where) {
  const sim::AttemptRecord& attempt = *where.attempt;
  const auto stages =
      std::ranges::find_last_if(attempt.application.stages, [](const sim::StageRecord& stage) {
        return stage.failure && std::ranges::any_of(stage.tasks, has_failed);
      });
  const std::string message =
      attempt.error ? attempt.error->message : "The program exited with a status other than 0";
  Failure failure = saying(where, message, stages.empty() ? nullptr : &stages.front());
  if (attempt.error) {
    failure.error = &*attempt.error;
    failure.text = fmt::format("{}: [{}] {}", attempt.error->type, attempt.error->condition, message);
  }
  if (failure.says({"FetchFailed"})) {  // Only the echo of a lost executor, if one was lost.
    for (const sim::ExecutorRecord& executor : attempt.application.executors) {
      if (was_lost(executor)) failure.text += "\nExecutorLostFailure: " + executor.removal_reason;
    }
  }
  return failure;
}

// The first of each kind of trouble inside Spark.
std::vector<Failure> setbacks(Failure where) {
  where.survived = true;
  const sim::ApplicationRecord& application = where.attempt->application;
  std::vector<Failure> found;
  std::set<std::string> seen;
  const bool lost_any = std::ranges::any_of(application.executors, was_lost);
  for (const sim::StageRecord& stage : application.stages) {
    for (const sim::TaskRecord& task : stage.tasks | std::views::filter(has_failed)) {
      const std::string text = sim::failure_text(*task.failure);
      if (lost_any && mentions(text, {"FetchFailed"})) continue;
      constexpr std::size_t kTellingLength = 40;
      if (seen.insert(text.substr(0, kTellingLength)).second) found.push_back(saying(where, text, &stage));
    }
  }
  for (const sim::ExecutorRecord& executor : application.executors | std::views::filter(was_lost)) {
    if (seen.insert(executor.removal_reason).second)
      found.push_back(saying(
          where,
          fmt::format("ExecutorLostFailure (executor {}) Reason: {}", executor.id, executor.removal_reason),
          nullptr));
  }
  if (where.cluster == nullptr) return found;
  const std::int64_t start_ms = whole_ms(where.attempt->start);
  for (const sim::ClusterEvent& event : where.cluster->events) {
    const std::int64_t offset_ms = whole_ms(event.at) - start_ms;
    if (event.type == "DRIVER_NOT_RESPONDING" && offset_ms >= 0 &&
        offset_ms <= whole_ms(where.attempt->duration) && seen.insert(event.type).second)
      found.push_back(saying(where, event.type + ": " + event.message, nullptr));
  }
  return found;
}

}  // namespace

bool have_same_code(const sim::AttemptRecord& a, const sim::AttemptRecord& b) {
  if (a.iteration != b.iteration) return false;  // Another input is another piece of work.
  return a.program && b.program ? a.program->source == b.program->source : !a.program && !b.program;
}

bool was_lost(const sim::ExecutorRecord& executor) {
  return executor.removed &&
         !mentions(executor.removal_reason,
                   {"killed by driver", "idle", "shutdown", "autoscal", "finished decommission",
                    "exited with code 0", "terminated by user", "restart"});
}

bool Failure::stopped_cluster() const { return error != nullptr && error->type == "ClusterError"; }

bool Failure::cluster_code_has(std::initializer_list<std::string_view> phrases) const {
  return stopped_cluster() &&
         mentions(cluster != nullptr && cluster->termination_code ? *cluster->termination_code : text,
                  phrases);
}

std::string Failure::source_line() const {
  if (error == nullptr || !attempt->program || attempt->program->file != error->file) return "";
  const std::vector<std::string> lines = split(attempt->program->source, '\n');
  return error->line < 1 || error->line > std::ssize(lines) ? "" : std::string(trim(lines[error->line - 1]));
}

std::string Failure::quoted() const {
  if (stopped_cluster() || error == nullptr) return summary + ".";
  const std::string where = error->line > 0 ? fmt::format(" at {}:{}", error->file, error->line) : "";
  return fmt::format("{}{}{}{}.", error->type, where, summary.empty() ? "" : ": ", summary);
}

std::vector<Failure> failures_in(const JobHistory& history) {
  std::vector<Failure> failures;
  std::map<std::string_view, const sim::AttemptRecord*> last_success;
  for (const int run : history.runs) {
    for (const sim::JobTaskRecord& task : history.run(run).tasks) {
      for (const auto& [index, attempt] : std::views::enumerate(task.attempts)) {
        const sim::AttemptRecord*& success = last_success[task.task_key];
        const Failure where{
            .place = {.run = run,
                      .task = task.task_key,
                      .attempt = static_cast<int>(index),
                      .cluster = attempt.cluster},
            .attempt = &attempt,
            .cluster = attempt.cluster ? &history.record->clusters[*attempt.cluster] : nullptr,
            .worked_before = success != nullptr && have_same_code(*success, attempt)};
        // A loop, or a task that runs a job, only passes on a failure that is explained where it happened.
        const bool passes_on =
            attempt.child_run ||
            (task.kind == "for_each" && (!attempt.error || attempt.error->type == "RunExecutionError"));
        if (attempt.result == sim::Result::Failed && !passes_on) failures.push_back(fatal_failure(where));
        failures.append_range(setbacks(where));
        if (attempt.result == sim::Result::Success) success = &attempt;
      }
    }
  }
  return failures;
}

}  // namespace firedrill::lab
