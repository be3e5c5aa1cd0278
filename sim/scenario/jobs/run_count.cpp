#include "sim/scenario/jobs/run_count.hpp"

#include <fmt/format.h>

#include "sim/platform/jobs/limits.hpp"

namespace firedrill::sim {
namespace {

// An edit may change the schedule, so only the time before the first one is sure.
Duration unedited_time(const JobSpec& job, const Simulation& simulation) {
  Duration time = simulation.until;
  for (const auto& [trigger, action] : simulation.events) {
    const auto* edit = std::get_if<action::EditJob>(&action);
    if (edit == nullptr || edit->job.key != job.key) continue;
    const auto* at = std::get_if<trigger::At>(&trigger);
    time = std::min(time, at != nullptr ? at->offset : Duration{});
  }
  return time;
}

// Stops counting past `most`.
std::int64_t scheduled_runs(const JobSpec& job, const Simulation& simulation, std::int64_t most) {
  const std::int64_t end =
      micros_since_1970(simulation.start_micros, Instant{unedited_time(job, simulation)});
  std::int64_t runs = 0;
  for (auto next = job.schedule->next(simulation.start_micros - 1); next && *next < end && runs <= most;
       ++runs)
    next = job.schedule->next(*next + job.schedule->least_gap_micros - 1);
  return runs;
}

}  // namespace

void limit_planned_runs(const Simulation& simulation, const Place& until) {
  std::int64_t runs = 0;
  for (const JobSpec& job : simulation.jobs) {
    if (job.schedule) runs += scheduled_runs(job, simulation, kMaxRuns - runs);
  }
  for (const auto& [trigger, action] : simulation.events) {
    const auto* every = std::get_if<trigger::Every>(&trigger);
    if (every != nullptr && std::holds_alternative<action::StartRun>(action))
      runs += simulation.until / every->period;
  }
  if (runs <= kMaxRuns) return;
  reject(until,
         fmt::format(
             "by then the jobs would be over the limit of {} runs; shorten 'until', or run them less often",
             kMaxRuns));
}

}  // namespace firedrill::sim
