#pragma once

#include <algorithm>
#include <functional>
#include <string>

#include "sim/platform/clusters.hpp"
#include "sim/platform/simulate.hpp"

namespace firedrill::sim {

// What all jobs of a simulation share. Members are in the order in which they depend on one another.
struct Workspace {
  explicit Workspace(const Simulation& described) : simulation(described) {}

  [[nodiscard]] std::int64_t now_micros() const {
    return micros_since_1970(simulation.start_micros, loop.now());
  }
  void notice(std::string text) {
    if (!std::ranges::contains(record.notices, text)) record.notices.push_back(std::move(text));
  }

  const Simulation& simulation;
  RandomStream random{simulation.options.seed};
  Record record{.start_micros = simulation.start_micros, .notices = simulation.notices};
  EventLoop loop{simulation.elapsed.get()};
  Lookahead lookahead{simulation.options.threads};
  ObjectStore store{loop, simulation.clusters.empty() ? costs::kLocalFiles : costs::kCloudStore};
  Clusters clusters{loop, simulation, record};
  std::int64_t activity = 0;  // Rises whenever the files may have changed.
  int working_tasks = 0;      // Those under way, but for any that only fail over and over.
  std::int64_t endless_retries = 0;

  // What triggers listen to. Each is given the key of a task or a job.
  class Observer {
   public:
    virtual ~Observer() = default;
    [[nodiscard]] virtual std::vector<int> watched_lines(const std::string& task) const = 0;
    [[nodiscard]] virtual Instant next_timed_event() const = 0;  // Instant::max() if none is to come.
    virtual void after_line(const std::string& task, int line) = 0;
    virtual void stage_progressed(const std::string& task, int stage, double progress) = 0;
    virtual void executors_started() = 0;
    virtual void run_ended(const std::string& job) = 0;
  };
  Observer* observer = nullptr;
};

}  // namespace firedrill::sim
