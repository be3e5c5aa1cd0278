#include "sim/platform/jobs/retries.hpp"

#include <fmt/format.h>

#include "sim/platform/jobs/job_service.hpp"
#include "sim/platform/jobs/limits.hpp"

namespace firedrill::sim {

Retries::Retries(Run& run, const TaskSpec& task) : run_(run), task_(task) {
  set_working(std::holds_alternative<task::Code>(task.work));
}

Retries::~Retries() { set_working(false); }

void Retries::set_working(bool is_working) {
  run_.workspace.working_tasks += static_cast<int>(is_working) - static_cast<int>(is_working_);
  is_working_ = is_working;
}

void Retries::judge(const AttemptRecord& attempt) {
  const bool is_endless = task_.max_retries < 0;
  const bool is_retriable =
      attempt.result == Result::Failed || (attempt.result == Result::TimedOut && task_.retry_on_timeout);
  is_due_ = is_retriable && (is_endless || count_ < task_.max_retries);
  if (!is_due_) return;
  if (is_endless && std::holds_alternative<task::Code>(task_.work)) follow_failures(attempt);
  if (std::string limit = limit_reached(); !limit.empty()) {
    is_due_ = false;
    return run_.workspace.notice(std::move(limit));
  }
  ++count_;
  run_.workspace.endless_retries += is_endless ? 1 : 0;
}

// A program that says something else each time is getting somewhere. Luck may turn, and costs no process.
void Retries::follow_failures(const AttemptRecord& attempt) {
  if (!attempt.program || run_.service.flakiness(run_.record.job, task_.key) != nullptr) same_failures_ = 0;
  std::string failure = attempt.stdout_text;
  if (const auto& error = attempt.error)
    failure +=
        fmt::format("{}:{}", error->line, error->condition.empty() ? error->message : error->condition);
  if (same_failures_ == 0 || failure != failure_) {
    failure_ = std::move(failure);
    same_failures_ = 0;
    failing_since_ = attempt.start;
  }
  set_working(++same_failures_ == 1);
}

// The first moment at which anything but the task itself may end its failures.
Instant Retries::next_change() const {
  const Workspace& workspace = run_.workspace;
  const Instant now = workspace.loop.now();
  const auto starts_by_itself = [&](const JobSpec& job) {
    return job.key != run_.job->key && (job.schedule || job.continuous || job.file_arrival);
  };
  if (workspace.working_tasks > 0 || (now < Instant{workspace.simulation.until} &&
                                      std::ranges::any_of(workspace.simulation.jobs, starts_by_itself)))
    return now;
  const Instant event = workspace.observer->next_timed_event();
  if (!run_.job->watch.timeout) return event;
  const Instant start =
      run_.record.repairs.empty() ? run_.record.original.start : run_.record.repairs.back().start;
  return std::min(event, later(start, *run_.job->watch.timeout));
}

std::string Retries::limit_reached() const {
  if (count_ == kMaxRetries)
    return fmt::format("{} was retried {} times, which is the limit.", task_.key, kMaxRetries);
  if (task_.max_retries < 0 && run_.workspace.endless_retries >= kMaxEndlessRetries) {
    return fmt::format("Tasks with max_retries: -1 were retried {} times in all, which is the limit.",
                       kMaxEndlessRetries);
  }
  if (same_failures_ >= kRoundsToJudge &&
      outruns(same_failures_, failing_since_, run_.workspace.loop.now(), next_change(), kMaxRetries)) {
    return fmt::format(
        "{} failed in the same way {} times in a row, which is the limit when nothing is to happen within {} "
        "retries. To go on for longer, give max_retries a number.",
        task_.key, kRoundsToJudge, kMaxRetries);
  }
  return {};
}

}  // namespace firedrill::sim
