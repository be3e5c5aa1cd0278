#pragma once

#include <functional>
#include <string>
#include <variant>

#include "sim/kernel/time.hpp"

// Causes that a scenario states, and when they strike. Executors and nodes count from 0.
namespace firedrill::sim {

namespace trigger {

struct BeforeStart {};
struct At {
  Duration offset{};  // From virtual time zero.
};
struct Every {
  Duration period{};  // Positive. The first firing is one period in.
};
struct AfterLine {
  int line = 0;
};
struct AtStage {
  int id = 0;
  double progress = 0;  // The share of its tasks that have succeeded.
};
struct AfterRun {};

}  // namespace trigger

using Trigger = std::variant<trigger::BeforeStart, trigger::At, trigger::Every, trigger::AfterLine,
                             trigger::AtStage, trigger::AfterRun>;

namespace action {

// Called while no task is being computed on the host.
struct ChangeFiles {
  std::string description;
  std::function<void(Instant now)> apply;
};
struct KillExecutor {
  int executor = 0;
};
struct LoseNode {
  int node = 0;
};
struct SlowNode {
  int executor = 0;
  double factor = 1;  // Its node's cores and disk take this many times as long. Positive.
};
struct FillDisk {
  int executor = 0;
  Bytes leave;
};
struct PartitionNetwork {
  int executor = 0;
  Duration lasts{};
};

}  // namespace action

using Action = std::variant<action::ChangeFiles, action::KillExecutor, action::LoseNode, action::SlowNode,
                            action::FillDisk, action::PartitionNetwork>;

struct Event {
  Trigger trigger;
  Action action;
};

}  // namespace firedrill::sim
