#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/base/conf.hpp"
#include "engine/execution/hot_key.hpp"
#include "engine/runtime/runtime.hpp"
#include "sim/driver/driver.hpp"
#include "sim/kernel/time.hpp"
#include "sim/record/cluster_record.hpp"
#include "sim/record/finding.hpp"

// All that happened in a simulation. Every output reads this and nothing else. It holds nothing about the
// host. Sizes and counts are full size.
namespace firedrill::sim {

// The Jobs API's result states.
enum class Result {
  Success,
  Failed,
  TimedOut,
  Canceled,
  UpstreamFailed,
  Excluded,
  UpstreamCanceled,
  Disabled,
  SuccessWithFailures,
  MaximumConcurrentRunsReached,
  Running,  // Only of an event log that was cut off.
};
bool is_failure(Result result);               // An excluded or disabled task has not failed.
std::string_view result_name(Result result);  // "SUCCESS"

struct TaskMetrics {
  Duration deserialize_time{};
  Duration deserialize_cpu_time{};
  Duration run_time{};
  Duration cpu_time{};
  Duration gc_time{};
  Duration fetch_wait_time{};
  Duration shuffle_write_time{};
  std::int64_t input_records = 0;
  Bytes input_bytes;
  std::int64_t shuffle_read_records = 0;
  Bytes shuffle_local_bytes;
  Bytes shuffle_remote_bytes;
  std::int64_t shuffle_local_blocks = 0;
  std::int64_t shuffle_remote_blocks = 0;
  std::int64_t shuffle_write_records = 0;
  Bytes shuffle_write_bytes;
  std::int64_t output_records = 0;
  Bytes output_bytes;
  Bytes spill_memory_bytes;
  Bytes spill_disk_bytes;
  Bytes peak_memory_bytes;
  Bytes result_bytes;
};

// Why a Spark task did not succeed.
struct TaskFailure {
  enum class Kind { Exception, FetchFailed, ExecutorLost, Killed };
  static constexpr int kNoExecutor = -1;  // The driver already knew that the map output was lost.
  Kind kind = Kind::Exception;
  std::string message;
  std::string exception_class;  // Exception: the JVM's name for it.
  int executor = 0;             // FetchFailed: the one that did not answer. ExecutorLost: the one lost.
  int shuffle = 0;              // FetchFailed.
  int map_index = 0;            // FetchFailed.
  bool counts = true;           // Towards spark.task.maxFailures.
};

// What a task fetched of one shuffle.
struct ShuffleRead {
  int shuffle = 0;
  ShuffleSlice slice;
  std::int64_t blocks_in_all = 0;  // The whole shuffle's map tasks times its partitions.
  Bytes bytes;
};

// One attempt at one Spark task.
struct TaskRecord {
  std::int64_t id = 0;  // Spark's TID.
  int index = 0;        // Within the stage attempt.
  int partition = 0;
  int attempt = 0;
  int executor = 0;
  bool speculative = false;
  Instant start;
  Duration duration{};
  std::optional<TaskFailure> failure;
  std::optional<Instant> resubmitted;  // It succeeded, but its output was lost while the stage still ran.
  TaskMetrics metrics;
  bool running = false;  // When its event log was cut off. Its duration is the time so far.

  // For checking the simulator. No report shows them.
  std::vector<ShuffleRead> shuffle_reads;
  std::optional<int> shuffle_written;
  Bytes executor_memory_granted;  // The most that it saw granted to all tasks and cached blocks there.
};
std::string_view result_name(const TaskRecord& task);  // "SUCCESS", "FAILED", "KILLED" or "RUNNING"

// One attempt at a stage.
struct StageRecord {
  int id = 0;
  int attempt = 0;
  int job = 0;       // Indexes the application's jobs.
  std::string name;  // "collect at main.py:4"
  std::vector<std::string> operators;
  std::vector<int> parents;
  bool writes_shuffle = false;
  int task_count = 0;  // That this attempt had to run.
  Instant start;
  Duration duration{};
  std::optional<std::string> failure;
  std::vector<TaskRecord> tasks;  // In order of launch.
  // What its successful tasks spent their CPU time on: units of each entry of the cost table, by name.
  std::vector<std::pair<std::string_view, std::int64_t>> work;
  std::optional<HotKey> hot_key;
  bool running = false;  // When its event log was cut off.
};

// A stage as a job lists it. One with no StageRecord was skipped.
struct PlannedStage {
  int id = 0;
  int task_count = 0;
  std::vector<int> parents;
};

struct SparkJobRecord {
  int id = 0;
  std::string name;  // "collect at main.py:4"
  std::string description;
  std::optional<int> query;  // Indexes the application's queries.
  std::vector<PlannedStage> stages;
  Instant start;
  Duration duration{};
  std::optional<std::string> failure;
};

// One SQL execution.
struct QueryRecord {
  struct Plan {
    Instant at;
    PlanDescription description;
  };
  int id = 0;
  int root = 0;  // The outermost query that was running.
  std::string description;
  std::vector<Plan> plans;  // The first, then each that adaptive execution chose.
  Instant start;
  Duration duration{};
  std::optional<std::string> failure;
};

struct ExecutorRecord {
  int id = 0;  // From 0. A replacement gets a new one.
  int node = 0;
  std::string host;
  int cores = 0;
  Bytes heap;
  Bytes unified_memory;
  Instant added;
  std::optional<Instant> removed;
  std::string removal_reason;
};

// Calls from the program that reached Spark. All those of one name from one place share an entry.
struct CallRecord {
  ProgramCall call;
  std::int64_t times = 1;
  std::vector<int> jobs;     // Empty if it only recorded a step.
  bool ran_command = false;  // Of SQL, which runs at once even if it needs no job.
};

// What Spark did for one program.
struct ApplicationRecord {
  std::string id;
  std::string name;
  bool local = false;  // The only executor is the driver.
  Conf::Entries settings;
  Instant start;
  Duration duration{};
  std::vector<ExecutorRecord> executors;  // By id, as are jobs and queries.
  std::vector<SparkJobRecord> jobs;
  std::vector<QueryRecord> queries;
  std::vector<StageRecord> stages;  // Those that ran, in order of submission.
  std::vector<CallRecord> calls;    // In order of first call.
};

struct AttemptRecord {
  std::int64_t id = 0;  // The task run's. Runs and attempts are numbered together, from 1.
  int repair = 0;
  Result result = Result::Success;
  Instant start;
  Duration duration{};
  std::string stdout_text;
  std::string stderr_text;  // Without the traceback, which is in `error`.
  int exit_status = 0;
  std::optional<ProgramError> error;
  ApplicationRecord application;

  int number = 0;                // From 0. Retries and repairs both count.
  std::optional<int> iteration;  // Of a task inside a loop.
  std::string termination_code;  // The Jobs API's: "RUN_EXECUTION_ERROR", "CLUSTER_ERROR".
  std::optional<int> cluster;    // Indexes the record's clusters.
  Duration setup{};              // The part of its duration spent waiting for the cluster and libraries.
  std::shared_ptr<const Program> program;     // With its arguments and parameters as they were filled in.
  std::map<std::string, std::string> values;  // Task values that it set, as JSON.
  std::optional<std::int64_t> child_run;
};

// A task of a job, in the job service's sense.
struct JobTaskRecord {
  std::string task_key;
  Result result = Result::Success;
  std::vector<AttemptRecord> attempts;  // In the order in which they ended.
  std::string kind;                     // "code", "condition", "for_each" or "run_job".
  std::vector<std::string> depends_on;
  std::string run_if;
  std::string loop;  // The key of the for-each task that it is inside of, if any.
  std::string notebook_path;
  std::optional<bool> outcome;  // Of a condition.
};

// A run's first pass over its tasks, or a repair.
struct PassRecord {
  Instant start;
  Duration duration{};
  Result result = Result::Success;
  std::vector<std::string> tasks;  // That a repair ran again.
};

struct RunRecord {
  std::string job;
  Result result = Result::Success;
  Instant start;
  Duration duration{};
  std::vector<std::string> blockers;
  std::vector<JobTaskRecord> tasks;  // None for a run that never left the queue.

  // Its start is when it was triggered, and its duration lasts to the end of its last repair.
  std::int64_t id = 0;
  int number = 0;  // Among its job's runs, from 0.
  std::int64_t job_id = 0;
  std::string name;  // Its job's.
  std::string run_as;
  std::string trigger;  // "ONE_TIME", "CRON", "PERIODIC", "FILE_ARRIVAL", "CONTINUOUS" or "RUN_JOB_TASK".
  std::string arrival_location;
  std::optional<std::int64_t> parent;  // The run whose task started it.
  int depth = 0;                       // How many such ancestors it has.
  std::map<std::string, std::string> parameters;
  Duration queued{};
  PassRecord original;
  std::vector<PassRecord> repairs;
  bool ended = false;

  [[nodiscard]] JobTaskRecord* find(const std::string& task_key);
  [[nodiscard]] const JobTaskRecord* find(const std::string& task_key) const;
};

// One version of a job's definition.
struct JobRecord {
  struct Task {
    std::string key;
    std::vector<std::string> depends_on;
  };
  std::int64_t id = 0;
  std::string key;
  std::string name;
  std::string run_as;
  std::map<std::string, std::string> tags;
  Instant changed;
  std::optional<Duration> timeout;
  std::vector<Task> tasks;
};

inline constexpr std::string_view kWorkspaceId = "1";

struct NotificationRecord {
  std::string event;  // "on_failure"
  std::string job;
  std::int64_t run = 0;
  std::string task;  // Empty for the run's own.
  Instant at;
  std::string destination;
  std::string payload;  // JSON.
};

// An event of the scenario, as it was applied. Diagnosis must not read these.
struct ActionRecord {
  Instant at;
  std::string description;
};

struct Expectation {
  std::string text;
  bool holds = false;
  std::vector<std::string> compared;  // If it fails, the values that it looked at.
};

struct Record {
  std::int64_t start_micros = 0;  // Virtual time zero, since 1970.
  std::deque<RunRecord> runs;     // In the order in which they were triggered.
  std::deque<ClusterRecord> clusters;
  std::vector<JobRecord> jobs;
  std::vector<NotificationRecord> notifications;
  std::vector<ActionRecord> actions;
  std::vector<std::string> notices;  // Each once: a setting that is not modelled, an action with no target.
  // Left empty by the simulation, for those who judge it.
  std::vector<Finding> findings;
  std::vector<Expectation> expectations;
};

}  // namespace firedrill::sim
