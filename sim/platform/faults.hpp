#pragma once

#include <string>
#include <vector>

#include "sim/platform/cluster.hpp"
#include "sim/platform/events.hpp"

namespace firedrill::sim {

// Applies a scenario's events when their triggers fire. One that strikes a machine before there are
// executors waits for them.
class Faults {
 public:
  Faults(EventLoop& loop, Lookahead& lookahead, const std::vector<Event>& events, Record& record);

  void begin();
  void aim_at(Application* application, Cluster* cluster);  // Either may be null.
  [[nodiscard]] std::vector<int> watched_lines() const;
  void after_line(int line);
  void stage_progressed(int stage, double progress);
  void end();  // Names in a notice each event that never struck.

 private:
  struct Armed {
    const Event* event;
    bool fired = false;
    Timer timer;
  };

  template <class Kind>
  void fire_where(const auto& matches);
  void repeat(Armed& armed, Duration period);
  void apply(const Action& action);
  [[nodiscard]] bool strike(const Action& action);  // False if its target does not exist.
  [[nodiscard]] Executor* find_executor(int id);
  [[nodiscard]] Executor* find_remote_executor(int id);
  void notice(std::string text);

  EventLoop& loop_;
  Lookahead& lookahead_;
  Record& record_;
  std::vector<Armed> events_;
  std::vector<const Action*> deferred_;
  Application* application_ = nullptr;
  Cluster* cluster_ = nullptr;
};

}  // namespace firedrill::sim
