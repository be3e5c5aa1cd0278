#include "sim/platform/jobs/alerts.hpp"

#include <fmt/format.h>

#include "sim/record/json_writer.hpp"

namespace firedrill::sim {

Alerts::Alerts(Workspace& workspace, const Watch& watch, const RunRecord& run, std::string task,
               std::int64_t attempt)
    : workspace_(workspace), watch_(watch), run_(run), task_(std::move(task)), attempt_(attempt) {}

void Alerts::started(bool quietly) {
  if (!quietly) send("on_start");
  const auto limit = watch_.health.find("RUN_DURATION_SECONDS");
  if (limit == watch_.health.end()) return;
  // A run that takes exactly as long as its limit has not passed it.
  warning_ = workspace_.loop.after(std::chrono::seconds(limit->second) + Duration{1},
                                   [this] { send("on_duration_warning_threshold_exceeded"); });
}

void Alerts::ended(Result result) {
  warning_ = {};
  if (result == Result::Success || result == Result::SuccessWithFailures) return send("on_success");
  const bool muted = (result == Result::Canceled && watch_.mute_canceled) ||
                     (result == Result::MaximumConcurrentRunsReached && watch_.mute_skipped);
  if (!muted) send("on_failure");
}

// The rule is on the mean of the last ten minutes, and the alert repeats each half hour.
void Alerts::observe_backlog(const std::map<std::string, std::int64_t>& backlog) {
  using std::chrono::minutes;
  const Instant now = workspace_.loop.now();
  backlogs_.emplace_back(now, backlog);
  while (now - backlogs_.front().first > minutes(10)) backlogs_.pop_front();
  if (backlog_alerted_ && now - *backlog_alerted_ < minutes(30)) return;
  for (const auto& [metric, limit] : watch_.health) {
    Int128 total = 0;
    for (const auto& [at, sample] : backlogs_) total += sample.contains(metric) ? sample.at(metric) : 0;
    if (total <= Int128{limit} * std::ssize(backlogs_)) continue;
    backlog_alerted_ = now;
    return send("on_streaming_backlog_exceeded");
  }
}

void Alerts::send(const std::string& event) {
  const auto destinations = watch_.destinations.find(event);
  if (destinations == watch_.destinations.end()) return;
  JsonWriter payload;
  payload.field("event_type", "jobs." + event).field("workspace_id", kWorkspaceId);
  payload.object("run", [&] {
    payload.field("run_id", std::to_string(task_.empty() ? run_.id : attempt_));
    if (!task_.empty()) payload.field("parent_run_id", std::to_string(run_.id));
  });
  payload.object("job",
                 [&] { payload.field("job_id", std::to_string(run_.job_id)).field("name", run_.name); });
  if (!task_.empty()) payload.object("task", [&] { payload.field("task_key", task_); });
  for (const std::string& destination : destinations->second) {
    workspace_.record.notifications.push_back({.event = event,
                                               .job = run_.job,
                                               .run = run_.id,
                                               .task = task_,
                                               .at = workspace_.loop.now(),
                                               .destination = destination,
                                               .payload = fmt::format("{{{}}}", payload.text())});
  }
}

}  // namespace firedrill::sim
