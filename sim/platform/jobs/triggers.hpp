#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>

#include "sim/platform/workspace.hpp"

namespace firedrill::sim {

// What starts one job by itself, up to the simulation's `until`: a schedule, arriving files, or the end of
// its last run.
class Triggers {
 public:
  using Fire = std::function<bool(const std::string& trigger)>;  // False once no more runs may start.
  Triggers(Workspace& workspace, std::shared_ptr<const JobSpec> job, Fire fire);

  void follow(std::shared_ptr<const JobSpec> job);  // After an edit.
  void run_ended();

 private:
  void plan(Timer& timer, Instant when, Callback callback);
  void plan_schedule(std::int64_t after_micros);
  bool restarts_too_fast();
  void poll_files();
  bool find_new_files(const std::string& folder);

  Workspace& workspace_;
  std::shared_ptr<const JobSpec> job_;
  Fire fire_;
  Timer scheduled_;
  Timer next_poll_;
  Timer restart_;
  std::set<std::string> known_files_;
  std::int64_t activity_seen_ = -1;
  std::optional<Instant> last_arrival_;  // Of files that no run has been started for.
  std::optional<Instant> last_fired_;
  int restarts_ = 0;  // Of a continuous job, since its pace was last judged.
  Instant judged_;
};

}  // namespace firedrill::sim
