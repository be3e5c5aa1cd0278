#include "lab/explore/invariants.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

namespace firedrill::lab {
namespace {

using Verdict = std::optional<Violation>;

// What the map tasks of each shuffle say they wrote. A task that ran again must say the same.
Verdict total_writes(const sim::ApplicationRecord& application, std::map<int, Bytes>& totals) {
  std::map<std::pair<int, int>, Bytes> by_map;
  for (const sim::StageRecord& stage : application.stages) {
    for (const sim::TaskRecord& task : stage.tasks) {
      if (task.failure || !task.shuffle_written) continue;
      const Bytes bytes = task.metrics.shuffle_write_bytes;
      const auto [known, is_new] = by_map.try_emplace({*task.shuffle_written, task.partition}, bytes);
      if (is_new) totals[*task.shuffle_written] += bytes;
      if (known->second == bytes) continue;
      return Violation{"shuffle_balance",
                       fmt::format("partition {} of stage {} wrote {} bytes, and {} when it ran again",
                                   task.partition, stage.id, known->second.count(), bytes.count())};
    }
  }
  return std::nullopt;
}

// A stage that fetches each block of a shuffle once reads what was written. One that fetches fewer reads no
// more.
Verdict check_shuffles(const sim::ApplicationRecord& application) {
  std::map<int, Bytes> written;
  if (Verdict verdict = total_writes(application, written)) return verdict;

  struct Reading {
    std::set<std::array<int, 4>> slices;
    std::int64_t blocks_left = 0;
    Bytes bytes;
  };
  std::map<std::pair<int, int>, Reading> readings;  // By stage and shuffle.
  for (const sim::StageRecord& stage : application.stages) {
    for (const sim::TaskRecord& task : stage.tasks) {
      for (const auto& [shuffle, slice, blocks_in_all, bytes] : task.shuffle_reads) {
        Reading& reading =
            readings.try_emplace({stage.id, shuffle}, Reading{.blocks_left = blocks_in_all}).first->second;
        if (!reading.slices.insert({slice.map_begin, slice.map_end, slice.reduce_begin, slice.reduce_end})
                 .second)
          continue;
        reading.blocks_left -=
            std::int64_t{slice.map_end - slice.map_begin} * (slice.reduce_end - slice.reduce_begin);
        reading.bytes += bytes;
      }
    }
  }
  for (const auto& [key, reading] : readings) {
    const Bytes expected = written[key.second];
    if (reading.blocks_left < 0 ||
        (reading.blocks_left == 0 ? reading.bytes == expected : reading.bytes <= expected))
      continue;
    return Violation{"shuffle_balance",
                     fmt::format("stage {} read {} bytes of shuffle {}, whose map tasks wrote {}", key.first,
                                 reading.bytes.count(), key.second, expected.count())};
  }
  return std::nullopt;
}

Verdict check_executors(const sim::ApplicationRecord& application) {
  std::map<int, std::map<sim::Instant, int>> slot_changes;  // By executor.
  for (const sim::StageRecord& stage : application.stages) {
    for (const sim::TaskRecord& task : stage.tasks) {
      ++slot_changes[task.executor][task.start];
      --slot_changes[task.executor][task.start + task.duration];
      const Bytes limit = application.executors.at(task.executor).unified_memory;
      if (task.executor_memory_granted <= limit) continue;
      return Violation{
          "memory_within_limit",
          fmt::format("in stage {}, executor {} granted {} bytes of the {} that it has", stage.id,
                      task.executor, task.executor_memory_granted.count(), limit.count())};
    }
  }
  for (const auto& [executor, changes] : slot_changes) {
    int running = 0;
    for (const auto& [at, change] : changes) {
      running += change;
      if (running <= application.executors.at(executor).cores) continue;
      return Violation{"slots_within_limit",
                       fmt::format("at {} ms, executor {} ran {} tasks on {} cores", sim::whole_ms(at),
                                   executor, running, application.executors.at(executor).cores)};
    }
  }
  return std::nullopt;
}

}  // namespace

Verdict check_record(const sim::Record& record) {
  for (const sim::RunRecord& run : record.runs) {
    if (!run.ended)
      return Violation{"run_ends", fmt::format("run {} of {} never ended", run.number + 1, run.job)};
    for (const sim::JobTaskRecord& task : run.tasks) {
      for (const sim::AttemptRecord& attempt : task.attempts) {
        if (Verdict verdict = check_shuffles(attempt.application)) return verdict;
        if (Verdict verdict = check_executors(attempt.application)) return verdict;
      }
    }
  }
  return std::nullopt;
}

}  // namespace firedrill::lab
