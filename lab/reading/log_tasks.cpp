#include "lab/reading/log_tasks.hpp"

#include <ranges>

namespace firedrill::lab {

sim::TaskMetrics read_log_metrics(const JsonValue& metrics) {
  const JsonValue input = metrics["Input Metrics"];
  const JsonValue read = metrics["Shuffle Read Metrics"];
  const JsonValue write = metrics["Shuffle Write Metrics"];
  const JsonValue output = metrics["Output Metrics"];
  return {
      .deserialize_time = metrics["Executor Deserialize Time"].milliseconds(),
      .deserialize_cpu_time = Duration{metrics["Executor Deserialize CPU Time"].count()},
      .run_time = metrics["Executor Run Time"].milliseconds(),
      .cpu_time = Duration{metrics["Executor CPU Time"].count()},
      .gc_time = metrics["JVM GC Time"].milliseconds(),
      .fetch_wait_time = read["Fetch Wait Time"].milliseconds(),
      .shuffle_write_time = Duration{write["Shuffle Write Time"].count()},
      .input_records = input["Records Read"].count(),
      .input_bytes = input["Bytes Read"].bytes(),
      .shuffle_read_records = read["Total Records Read"].count(),
      .shuffle_local_bytes = read["Local Bytes Read"].bytes(),
      .shuffle_remote_bytes = read["Remote Bytes Read"].bytes(),
      .shuffle_local_blocks = read["Local Blocks Fetched"].count(),
      .shuffle_remote_blocks = read["Remote Blocks Fetched"].count(),
      .shuffle_write_records = write["Shuffle Records Written"].count(),
      .shuffle_write_bytes = write["Shuffle Bytes Written"].bytes(),
      .output_records = output["Records Written"].count(),
      .output_bytes = output["Bytes Written"].bytes(),
      .spill_memory_bytes = metrics["Memory Bytes Spilled"].bytes(),
      .spill_disk_bytes = metrics["Disk Bytes Spilled"].bytes(),
      .peak_memory_bytes = metrics["Peak Execution Memory"].bytes(),
      .result_bytes = metrics["Result Size"].bytes(),
  };
}

std::string brief_message(std::string_view message) {
  constexpr std::size_t kEachEnd = 1500;
  std::string brief;
  for (const auto part : std::views::split(message, '\n')) {
    const std::string_view line(part);
    if (!line.starts_with("\tat ") && !line.starts_with("\t... "))
      brief.append(brief.empty() ? "" : "\n").append(line);
  }
  if (brief.size() <= 2 * kEachEnd) return brief;
  return brief.substr(0, kEachEnd) + "\n ...\n " + brief.substr(brief.size() - kEachEnd);
}

std::optional<sim::TaskFailure> read_end_reason(const JsonValue& reason,
                                                const std::function<int(std::string_view)>& executor_id) {
  using enum sim::TaskFailure::Kind;
  const std::string_view name = reason.required("Reason").view();
  if (name == "Success") return std::nullopt;
  if (name == "ExceptionFailure")
    return sim::TaskFailure{.message = brief_message(reason["Description"].view()),
                            .exception_class = reason["Class Name"].text()};
  if (name == "FetchFailed") {
    const JsonValue peer = reason["Block Manager Address"]["Executor ID"];
    const std::string message = brief_message(reason["Message"].view());
    return sim::TaskFailure{.kind = FetchFailed,
                            .message = message.contains("FetchFailed") ? message : "FetchFailed: " + message,
                            .executor = peer ? executor_id(peer.view()) : sim::TaskFailure::kNoExecutor,
                            .shuffle = reason["Shuffle ID"].small(),
                            .counts = false};
  }
  if (name == "ExecutorLostFailure") {
    return sim::TaskFailure{.kind = ExecutorLost,
                            .message = brief_message(reason["Loss Reason"].view()),
                            .executor = executor_id(reason.required("Executor ID").view()),
                            .counts = reason["Exit Caused By App"].flag()};
  }
  if (name == "TaskKilled")
    return sim::TaskFailure{.kind = Killed, .message = reason["Kill Reason"].text(), .counts = false};
  return sim::TaskFailure{.kind = name == "TaskCommitDenied" ? Killed : Exception,
                          .message = std::string(name)};
}

}  // namespace firedrill::lab
