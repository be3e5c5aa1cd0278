#pragma once

#include <functional>
#include <string>
#include <variant>

#include "sim/kernel/time.hpp"
#include "sim/platform/jobs/job_spec.hpp"

// Causes that a scenario states, and when they strike. Executors and nodes count from 0.
namespace firedrill::sim {

class Clusters;

// Where a trigger has a job or a task, an empty one means any.
namespace trigger {

struct BeforeStart {};
struct At {
  Duration offset{};  // From virtual time zero.
};
struct Every {
  Duration period{};                     // Positive. The first firing is one period in.
  std::optional<Duration> routine_from;  // If set, it starts then instead, and does not stop at `until`.
};
struct AfterLine {
  int line = 0;
  std::string task;
};
struct AtStage {
  int id = 0;
  double progress = 0;  // The share of its tasks that have succeeded.
  std::string task;
};
struct AfterRun {  // After each run of the job, but for repairs and the runs that it started itself.
  std::string job;
};
struct AfterAll {};  // Once everything before it has ended.

}  // namespace trigger

using Trigger = std::variant<trigger::BeforeStart, trigger::At, trigger::Every, trigger::AfterLine,
                             trigger::AtStage, trigger::AfterRun, trigger::AfterAll>;

namespace action {

// Also tables and grants. Called while no task is being computed on the host.
struct ChangeFiles {
  std::string description;  // Empty for routine arrivals, which the record leaves out.
  std::function<void(Instant now)> apply;
};
// A cluster's definition, its libraries, or the cloud beneath it.
struct ChangeClusters {
  std::string description;
  std::function<void(Clusters& clusters)> apply;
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
// It waits until the cluster has executors.
struct Strike {
  std::variant<KillExecutor, LoseNode, SlowNode, FillDisk, PartitionNetwork> fault;
  std::string cluster;  // Empty for the first that has.
};

// The jobs that these name exist.
struct StartRun {
  std::string job;
  TextMap parameters;
};
struct Repair {  // The job's latest run.
  std::string job;
  TextMap parameters;
};
struct Cancel {  // Its active and queued runs.
  std::string job;
};
struct EditJob {
  JobSpec job;  // Whole. Active runs keep the definition that they began with.
};
struct Flaky {  // From now on.
  std::string job;
  std::string task;  // Empty for all.
  double probability = 0;
  std::string error;
};

}  // namespace action

using Action = std::variant<action::ChangeFiles, action::ChangeClusters, action::Strike, action::StartRun,
                            action::Repair, action::Cancel, action::EditJob, action::Flaky>;

struct Event {
  Trigger trigger;
  Action action;
};

}  // namespace firedrill::sim
