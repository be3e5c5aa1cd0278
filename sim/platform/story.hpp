#pragma once

#include <string>
#include <vector>

#include "sim/platform/jobs/job_service.hpp"
#include "sim/platform/progress.hpp"

namespace firedrill::sim {

// Applies a scenario's events when their triggers fire, and decides when it is all over.
class Story final : private Workspace::Observer {
 public:
  explicit Story(Workspace& workspace, ProgressListener listener = {});

  void arm();   // Sets the events going, but starts no job.
  void play();  // Names in a notice each event that never happened.

 private:
  struct Armed {
    const Event* event;
    bool fired = false;
    Timer timer;
    std::int64_t times = 0;  // Counted for `after_run` and `every`.
    Instant due = Instant::max();
  };

  [[nodiscard]] std::vector<int> watched_lines(const std::string& task) const override;
  [[nodiscard]] Instant next_timed_event() const override;
  void after_line(const std::string& task, int line) override;
  void stage_progressed(const std::string& task, int stage, double progress) override;
  void executors_started() override;
  void run_ended(const std::string& job) override;

  template <class Kind>
  void fire_where(const auto& matches);
  void repeat(Armed& armed, Duration wait);
  [[nodiscard]] Instant last_planned_moment() const;
  void report_progress(std::string_view subject, std::optional<int> stage, double share) const;
  void wait_for_runs();
  void apply(const Action& action);
  bool strike(const Action& action);  // False if it has to wait, or found no target.

  Workspace& workspace_;
  ProgressListener listener_;
  EventLoop& loop_ = workspace_.loop;
  std::vector<Armed> events_;
  std::vector<const Action*> deferred_;
  std::int64_t sequels_ = 0;  // Runs that `after_run` events have started.
  JobService jobs_{workspace_};
};

}  // namespace firedrill::sim
