#include "viz/event_log_tasks.hpp"

#include <fmt/format.h>

namespace firedrill::viz {
namespace {

using sim::JsonWriter;
using sim::whole_ms;
using FailureKind = sim::TaskFailure::Kind;

constexpr int kBlockManagerPort = 7079;

void write_task_info(JsonWriter& json, const LogNames& names, const sim::StageRecord& stage,
                     const sim::TaskRecord& task, bool ended) {
  const bool killed = ended && task.failure && task.failure->kind == FailureKind::Killed;
  json.field("Stage ID", stage.id).field("Stage Attempt ID", stage.attempt).object("Task Info", [&] {
    json.field("Task ID", task.id).field("Index", task.index).field("Attempt", task.attempt);
    json.field("Partition ID", task.partition).field("Launch Time", names.time(task.start));
    json.field("Executor ID", names.executor(task.executor)).field("Host", names.host(task.executor));
    json.field("Locality", "PROCESS_LOCAL").field("Speculative", task.speculative);
    // From the duration, so that the UI's difference of two rounded times is the record's.
    json.field("Getting Result Time", 0)
        .field("Finish Time", ended ? names.time(task.start) + whole_ms(task.duration) : 0);
    json.field("Failed", ended && task.failure && !killed).field("Killed", killed).raw("Accumulables", "[]");
  });
}

void write_task_type(JsonWriter& json, const sim::StageRecord& stage) {
  json.field("Task Type", stage.writes_shuffle ? "ShuffleMapTask" : "ResultTask");
}

void write_failure(JsonWriter& json, const LogNames& names, const sim::TaskRecord& task,
                   const sim::TaskFailure& failure) {
  switch (failure.kind) {
    case FailureKind::Exception:
      json.field("Reason", "ExceptionFailure").field("Class Name", failure.exception_class);
      json.field("Description", failure.message).raw("Stack Trace", "[]").raw("Accumulator Updates", "[]");
      json.field("Full Stack Trace", fmt::format("{}: {}", failure.exception_class, failure.message));
      break;
    case FailureKind::FetchFailed:
      json.field("Reason", "FetchFailed");
      if (failure.executor == sim::TaskFailure::kNoExecutor) {
        json.field("Block Manager Address", nullptr);
      } else {
        json.object("Block Manager Address", [&] { write_block_manager(json, names, failure.executor); });
      }
      json.field("Shuffle ID", failure.shuffle).field("Map ID", failure.map_index);
      json.field("Map Index", failure.map_index)
          .field("Reduce ID", task.partition)
          .field("Message", failure.message);
      break;
    case FailureKind::ExecutorLost:
      json.field("Reason", "ExecutorLostFailure").field("Executor ID", names.executor(failure.executor));
      json.field("Exit Caused By App", failure.counts).field("Loss Reason", failure.message);
      break;
    case FailureKind::Killed:
      json.field("Reason", "TaskKilled")
          .field("Kill Reason", failure.message)
          .raw("Accumulator Updates", "[]");
      break;
  }
}

void write_task_metrics(JsonWriter& json, const sim::TaskMetrics& metrics) {
  json.field("Executor Deserialize Time", whole_ms(metrics.deserialize_time));
  json.field("Executor Deserialize CPU Time", metrics.deserialize_cpu_time.count());
  json.field("Executor Run Time", whole_ms(metrics.run_time))
      .field("Executor CPU Time", metrics.cpu_time.count());
  json.field("Peak Execution Memory", metrics.peak_memory_bytes.count());
  json.field("Result Size", metrics.result_bytes.count()).field("Result Serialization Time", 0);
  json.field("JVM GC Time", whole_ms(metrics.gc_time));
  json.field("Memory Bytes Spilled", metrics.spill_memory_bytes.count());
  json.field("Disk Bytes Spilled", metrics.spill_disk_bytes.count());
  json.object("Shuffle Read Metrics", [&] {
    json.field("Remote Blocks Fetched", metrics.shuffle_remote_blocks);
    json.field("Local Blocks Fetched", metrics.shuffle_local_blocks);
    json.field("Fetch Wait Time", whole_ms(metrics.fetch_wait_time));
    json.field("Remote Bytes Read", metrics.shuffle_remote_bytes.count())
        .field("Remote Bytes Read To Disk", 0);
    json.field("Local Bytes Read", metrics.shuffle_local_bytes.count());
    json.field("Total Records Read", metrics.shuffle_read_records);
  });
  json.object("Shuffle Write Metrics", [&] {
    json.field("Shuffle Bytes Written", metrics.shuffle_write_bytes.count());
    json.field("Shuffle Write Time", metrics.shuffle_write_time.count());
    json.field("Shuffle Records Written", metrics.shuffle_write_records);
  });
  json.object("Input Metrics", [&] {
    json.field("Bytes Read", metrics.input_bytes.count()).field("Records Read", metrics.input_records);
  });
  json.object("Output Metrics", [&] {
    json.field("Bytes Written", metrics.output_bytes.count())
        .field("Records Written", metrics.output_records);
  });
}

}  // namespace

void write_block_manager(JsonWriter& json, const LogNames& names, int executor) {
  json.field("Executor ID", names.executor(executor)).field("Host", names.host(executor));
  json.field("Port", kBlockManagerPort);
}

void write_task_start(JsonWriter& json, const LogNames& names, const sim::StageRecord& stage,
                      const sim::TaskRecord& task) {
  write_task_info(json, names, stage, task, false);
}

void write_task_end(JsonWriter& json, const LogNames& names, const sim::StageRecord& stage,
                    const sim::TaskRecord& task) {
  write_task_info(json, names, stage, task, true);
  write_task_type(json, stage);
  json.object("Task End Reason", [&] {
    if (task.failure) {
      write_failure(json, names, task, *task.failure);
    } else {
      json.field("Reason", "Success");
    }
  });
  // A lost executor reports nothing.
  if (task.failure && task.failure->kind == FailureKind::ExecutorLost) return;
  json.object("Task Metrics", [&] { write_task_metrics(json, task.metrics); });
}

void write_resubmission(JsonWriter& json, const LogNames& names, const sim::StageRecord& stage,
                        const sim::TaskRecord& task) {
  write_task_info(json, names, stage, task, true);
  write_task_type(json, stage);
  json.raw("Task End Reason", R"({"Reason":"Resubmitted"})");
}

}  // namespace firedrill::viz
