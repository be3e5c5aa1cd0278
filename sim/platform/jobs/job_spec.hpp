#pragma once

#include <array>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "sim/driver/driver.hpp"
#include "sim/platform/cluster_spec.hpp"

// A job as it is defined. Text marked "with references" may hold {{...}}, which is filled in at run time.
namespace firedrill::sim {

using TextMap = std::map<std::string, std::string>;

enum class RunIf { AllSuccess, AtLeastOneSuccess, NoneFailed, AllDone, AtLeastOneFailed, AllFailed };
inline constexpr std::array<std::string_view, 6> kRunIfNames{
    "ALL_SUCCESS", "AT_LEAST_ONE_SUCCESS", "NONE_FAILED", "ALL_DONE", "AT_LEAST_ONE_FAILED", "ALL_FAILED"};

struct Dependency {
  std::string task_key;
  std::optional<bool> outcome;  // Only towards a condition task.
};

// What a job and a task both have.
struct Watch {
  std::optional<Duration> timeout;
  std::map<std::string, std::int64_t>
      health;  // The limit of each metric: RUN_DURATION_SECONDS, STREAMING_BACKLOG_*.
  // By event, such as "on_failure". A destination is an address, or "webhook:ID".
  std::map<std::string, std::vector<std::string>> destinations;
  bool mute_skipped = false;
  bool mute_canceled = false;
  bool last_attempt_only = false;
};

struct TaskSpec;

namespace task {

// A script, a notebook, a SQL file, or a stand-in for work outside Spark.
struct Code {
  std::optional<Program> program;  // Its arguments and parameters are with references.
  Duration takes{};                // Added once the program has succeeded.
  std::string notebook_path;
};
struct Condition {
  std::string
      op;  // EQUAL_TO, NOT_EQUAL, GREATER_THAN, GREATER_THAN_OR_EQUAL, LESS_THAN or LESS_THAN_OR_EQUAL.
  std::string left;  // With references, as is `right`.
  std::string right;
};
struct ForEach {
  std::string inputs;  // A JSON array, with references.
  int concurrency = 1;
  std::shared_ptr<const TaskSpec> task;
};
struct RunJob {
  std::string job;     // Its key.
  TextMap parameters;  // With references.
};

}  // namespace task

// Where a task runs. A stand-in that names none runs nowhere; a program, on the default shared cluster.
struct Compute {
  enum class Scope { Shared, Run, Task };
  Scope scope = Scope::Shared;
  std::string key;                         // Of one of the simulation's clusters, or of the job's.
  std::optional<ClusterSpec> new_cluster;  // Scope::Task.
};

struct TaskSpec {
  std::string key;
  std::variant<task::Code, task::Condition, task::ForEach, task::RunJob> work;
  std::vector<Dependency> depends_on;
  RunIf run_if = RunIf::AllSuccess;
  bool disabled = false;
  std::optional<Compute> compute;
  std::vector<Library> libraries;
  int max_retries = 0;  // -1 for ever.
  Duration min_retry_interval{};
  bool retry_on_timeout = false;
  Watch watch;
};

struct Schedule {
  // The first firing after a moment, if there is one. Both are microseconds since 1970.
  std::function<std::optional<std::int64_t>(std::int64_t after)> next;
  bool is_cron = true;  // Else periodic.
  std::int64_t least_gap_micros = 1;
};

struct FileArrival {
  std::string url;
  Duration min_time_between{};
  Duration wait_after_last_change{};
};

struct JobSpec {
  std::string key;
  std::string name;
  std::string run_as;
  TextMap tags;
  TextMap parameters;           // Their defaults, with references.
  std::vector<TaskSpec> tasks;  // Keys are distinct, dependencies exist, and there is no cycle.
  std::map<std::string, ClusterSpec> job_clusters;  // Serverless environments among them.
  int max_concurrent_runs = 1;
  bool queue = true;
  std::optional<Schedule> schedule;  // None if it is paused, too.
  std::optional<FileArrival> file_arrival;
  bool continuous = false;
  Watch watch;
};

inline constexpr std::string_view kMainKey = "main";

// The job `main`, with the one task `main`.
inline JobSpec single_program_job(Program program) {
  const std::string key(kMainKey);
  return {
      .key = key, .name = key, .tasks = {{.key = key, .work = task::Code{.program = std::move(program)}}}};
}

}  // namespace firedrill::sim
