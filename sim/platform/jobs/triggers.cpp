#include "sim/platform/jobs/triggers.hpp"

#include <fmt/format.h>

#include "engine/io/file_system.hpp"
#include "sim/platform/jobs/limits.hpp"

namespace firedrill::sim {
namespace {

constexpr Duration kPollInterval = std::chrono::minutes(1);
constexpr Duration kContinuousPause = std::chrono::seconds(10);  // Runs are at least this far apart.

}  // namespace

Triggers::Triggers(Workspace& workspace, std::shared_ptr<const JobSpec> job, Fire fire)
    : workspace_(workspace), fire_(std::move(fire)) {
  follow(std::move(job));
}

void Triggers::follow(std::shared_ptr<const JobSpec> job) {
  const std::shared_ptr<const JobSpec> before = std::exchange(job_, std::move(job));
  const Instant now = workspace_.loop.now();
  scheduled_ = {};
  // A firing at the very start counts, and one at the moment of an edit does not count twice.
  if (job_->schedule) plan_schedule(workspace_.now_micros() - (last_fired_ == now ? 0 : 1));
  if (job_->continuous && !(before && before->continuous))
    plan(restart_, now, [this] { fire_("CONTINUOUS"); });
  if (!job_->file_arrival) next_poll_ = {};
  if (job_->file_arrival &&
      !(before && before->file_arrival && before->file_arrival->url == job_->file_arrival->url)) {
    find_new_files(workspace_.simulation.files->qualify(job_->file_arrival->url));
    plan(next_poll_, now + kPollInterval, [this] { poll_files(); });
  }
}

void Triggers::plan(Timer& timer, Instant when, Callback callback) {
  if (when < Instant{workspace_.simulation.until}) timer = workspace_.loop.at(when, std::move(callback));
}

void Triggers::plan_schedule(std::int64_t after_micros) {
  const std::optional<std::int64_t> next = job_->schedule->next(after_micros);
  if (!next) return;
  const std::chrono::microseconds offset(*next - workspace_.simulation.start_micros);
  if (offset >= std::chrono::duration_cast<std::chrono::microseconds>(workspace_.simulation.until)) return;
  plan(scheduled_, Instant{offset}, [this, next] {
    last_fired_ = workspace_.loop.now();
    if (fire_(job_->schedule->is_cron ? "CRON" : "PERIODIC"))
      plan_schedule(*next + job_->schedule->least_gap_micros - 1);
  });
}

void Triggers::run_ended() {
  if (job_->continuous && !restarts_too_fast())
    plan(restart_, workspace_.loop.now() + kContinuousPause, [this] { fire_("CONTINUOUS"); });
}

// With a wide margin, as runs may get slower.
bool Triggers::restarts_too_fast() {
  if (++restarts_ < kRoundsToJudge) return false;
  const Instant now = workspace_.loop.now();
  const Instant horizon =
      std::min(Instant{workspace_.simulation.until}, workspace_.observer->next_timed_event());
  if (!outruns(std::exchange(restarts_, 0), std::exchange(judged_, now), now, horizon, 2 * kMaxRuns))
    return false;
  workspace_.notice(fmt::format(
      "{} was not started again: at its pace it would be far over the limit of {} runs. Shorten 'until'.",
      job_->key, kMaxRuns));
  return true;
}

// A file that is overwritten is not new.
bool Triggers::find_new_files(const std::string& folder) {
  bool found = false;
  for (const FileStatus& entry : workspace_.simulation.files->list(folder)) {
    found =
        (entry.is_directory ? find_new_files(entry.path) : known_files_.insert(entry.path).second) || found;
  }
  return found;
}

void Triggers::poll_files() {
  const FileArrival& arrival = *job_->file_arrival;
  const Instant now = workspace_.loop.now();
  if (std::exchange(activity_seen_, workspace_.activity) != workspace_.activity &&
      find_new_files(workspace_.simulation.files->qualify(arrival.url))) {
    last_arrival_ = now;
  }
  if (last_arrival_ && now - *last_arrival_ >= arrival.wait_after_last_change &&
      (!last_fired_ || now - *last_fired_ >= arrival.min_time_between)) {
    last_arrival_.reset();
    last_fired_ = now;
    fire_("FILE_ARRIVAL");
  }
  plan(next_poll_, now + kPollInterval, [this] { poll_files(); });
}

}  // namespace firedrill::sim
