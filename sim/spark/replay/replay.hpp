#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "sim/kernel/process.hpp"
#include "sim/spark/memory/task_memory.hpp"
#include "sim/spark/replay/running_task.hpp"

namespace firedrill::sim {

// One task on its executor. The rows were already computed on the host; this plays out what they cost.
// Models: each step in turn, on the cores, memory, disk and links that it shares with other tasks.
// Omits: overlap between one task's computing and its own I/O, and a cold JVM.
//
// Each coroutine yields whether the task goes on. If it does not, it has failed or has been killed.
class Replay {
 public:
  Replay(Environment& environment, RunningTask& task);

  Process run();

 private:
  using Going = Process;

  // replay.cpp
  Going launch();
  Going play_profile();
  Going play_step(const work::Step& step);
  void compute_again(std::size_t& position);
  Going play(const work::OpenFile& step);
  Going play(const work::ReadInput& step);
  Going play(const work::WriteFile& step);
  Going play(const work::SendResult& step);
  bool raise(std::string exception_class, std::string message);

  // cpu_steps.cpp. CPU time is charged as it comes, and spent before the next step that others could see.
  void charge(Cost cost, std::int64_t units);
  void charge(const work::Compute& step);
  Going play(const work::Compute& step);
  void charge_lookups(std::int64_t rows, Bytes table);
  Going spend_cpu();

  // devices.cpp
  Going sleep(Duration duration);
  Going use(SharedResource& resource, std::int64_t units);
  Going use_disk(Bytes size);
  Going use_store(SharedResource& link, Bytes size);
  Going await_network();
  Going outlast_silence();
  Going write_scratch_file(Bytes size, std::optional<Disk::File>& file);
  Flow start(SharedResource& resource, Bytes size);

  // shuffle_steps.cpp
  Going play(const work::FetchShuffle& step);
  Going play(const work::WriteShuffle& step);
  Going download(const std::vector<MapOutputs::Source>& sources);
  Going connect(const Shuffle& shuffle, const MapOutputs::Source& source);
  [[nodiscard]] bool serves_shuffles(const Executor& executor) const;
  bool fail_fetch(const Shuffle& shuffle, int map, int executor, std::string message);

  // memory_steps.cpp
  Going play(const work::HoldRows& step);
  Going play(const work::HoldObjects& step);
  Going play(const work::RunPython& step);
  Going play(const work::ReadBroadcast& step);
  Going play(const work::WriteCache& step);
  Going play(const work::ReadCache& step);
  Going spill(Spill run);
  Going check_heap();

  Environment& environment_;
  EventLoop& loop_ = environment_.loop;
  RunningTask& task_;
  Executor& executor_ = task_.executor;
  Node& node_ = executor_.node;
  TaskMetrics& metrics_ = task_.record.metrics;

  // Applications that share the executor number their tasks alike.
  TaskMemory memory_{executor_.memory, task_.record.id*(std::int64_t{1} << 24) + environment_.client};
  std::vector<std::optional<Disk::File>> spill_files_;
  double pace_;  // This attempt's luck: what its CPU time is multiplied by.
  double unspent_nanoseconds_ = 0;
  Bytes join_table_;                  // The largest so far.
  std::int64_t rows_aggregated_ = 0;  // Into a table whose size the profile has yet to give.
};

}  // namespace firedrill::sim
