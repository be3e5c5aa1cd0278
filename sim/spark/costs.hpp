#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <string_view>
#include <utility>

#include "sim/hardware/object_store.hpp"

// The cost table: every constant that turns work into time or memory. Each says where it came from.
//   fitted     to warm Spark 4.1 by tests/peers/calibrate.py, which rewrites the number
//   estimated  a round figure of the right order, with its reasoning; not measured
//   Spark      a constant of Spark itself
namespace firedrill::sim {

// What a task spends CPU time on. A value is one column of one row. The prices are in costs.cpp.
enum class Cost {
  StartTask,
  OpenFile,
  CreateFile,
  GenerateRow,
  DecodeValue,
  DecodeByte,
  ParseRow,
  ParseByte,
  EvaluateNode,
  AggregateRow,
  SortComparison,
  HashBuildRow,
  HashProbeRow,
  MergeJoinRow,
  NestedLoopPair,
  WindowRow,
  ExpandRow,
  DeserializeRow,
  DeserializeByte,
  SerializeRow,
  SerializeByte,
  EncodeValue,
  EncodeByte,
  FormatValue,
  FormatByte,
  HashEntry,
  CacheMiss,
  BufferByte,
  ShuffleFile,
  ShuffleBlock,
  SpillRow,
  SpillByte,
  PickledRow,
  ArrowRow,
  PythonByte,
};
inline constexpr std::size_t kCostCount = std::to_underlying(Cost::PythonByte) + 1;

struct Price {
  Cost cost;
  std::string_view name;
  double nanoseconds;  // Of one core, for one unit.
};
const Price& price_of(Cost cost);

using WorkDone = std::array<std::int64_t, kCostCount>;  // Units of each.

// Time in garbage collection for each unit of useful CPU time, when this much of the heap is live.
double gc_overhead(Bytes live, Bytes heap);

namespace costs {

using namespace std::chrono_literals;

// Tasks.
inline constexpr double kTaskNoise = 0.08;         // Estimated: equal tasks differ by up to this share.
inline constexpr Duration kDispatchTask = 400us;   // Estimated: a driver launches a few thousand a second.
inline constexpr Duration kMessage = 1ms;          // Estimated: one RPC within a data centre.
inline constexpr Duration kSubmitStage = 8ms;      // Estimated: the gap before a warm stage's first task.
inline constexpr Duration kResubmitStage = 200ms;  // Spark: DAGScheduler.RESUBMIT_TIMEOUT.
inline constexpr Bytes kTaskStatus{2000};          // Estimated: the metrics that every task sends back.

// Estimated: the part of a processor's cache that one task has. Lookups in a larger hash table miss it.
inline constexpr Bytes kProcessorCache = mebibytes(2);

// The driver.
inline constexpr Duration kPlanNode = 2ms;        // Estimated: a warm query of ten nodes plans in 20 ms.
inline constexpr Duration kCollectRow = 2us;      // Estimated: pickled by the JVM, made a Row by Python.
inline constexpr Duration kBroadcastRow = 150ns;  // Estimated: decoded, hashed and serialised again.
inline constexpr Duration kListFile = 50us;       // Estimated: a page of 1000 names takes 50 ms.
inline constexpr int kCommitThreads = 16;         // Estimated: the files that a committer moves at once.
inline constexpr Duration kReadClock = 1ms;       // Chosen, so that a loop that polls the clock ends.

// Memory.
inline constexpr Bytes kReservedHeap = mebibytes(300);  // Spark: outside the unified pool.
inline constexpr Bytes kSmallestHeap = mebibytes(450);  // Spark: 1.5 times the reserve.
inline constexpr Bytes kIdleHeap = mebibytes(100);      // Estimated: what is live in an idle Spark JVM.
inline constexpr Bytes kCollectedRow{64};               // Estimated: an UnsafeRow object and its array.
inline constexpr Bytes kListedFile{1000};               // Estimated: a FileStatus, its Path and its URI.
inline constexpr Bytes kPythonWorker = mebibytes(40);   // Estimated: CPython with PySpark imported.
inline constexpr int kPythonExpansion = 3;  // Estimated: a call's input as sent, as objects, and its result.
inline constexpr double kGcAtEmptyHeap = 0.02;      // Estimated: healthy tasks show a few per cent.
inline constexpr double kWorstGc = 4;               // Estimated: a thrashing JVM works a fifth of the time.
inline constexpr double kUnresponsiveGc = 0.2;      // Estimated: at 90% of the heap, full collections begin.
inline constexpr Duration kFullGcPerGibibyte = 1s;  // Estimated: one full collection of a full heap.
inline constexpr int kFullGcsBeforeDeath = 10;      // Estimated: before the JVM gives up.

// Machines.
inline constexpr Duration kStartNode = 145s;       // Databricks' published median for a cluster with no pool.
inline constexpr Duration kStartPooledNode = 40s;  // The most that it reports for one from a pool.
inline constexpr Duration kStartServerless = 20s;  // Estimated: "under a minute".
inline constexpr Duration kStartStandardServerless = 300s;  // Users report 4 to 6 minutes.
inline constexpr Duration kCloudRefusal = 10s;              // Estimated: the cloud's API says no.
inline constexpr Duration kBootstrapTimeout = 600s;  // Estimated: a node never reaches the control plane.
inline constexpr Duration kInstallLibrary = 5s;      // Estimated: one package or jar.
inline constexpr Duration kStartExecutor = 5s;       // Estimated: a JVM starts and registers.
// Estimated: the usual figures for one connection to S3, and a total that only a large cluster reaches.
inline constexpr ObjectStore::Speed kCloudStore{25ms, {mebibytes(85)}, gigabits_per_second(400)};
// Estimated: files in the page cache of the machine that runs local mode.
inline constexpr ObjectStore::Speed kLocalFiles{50us, {gibibytes(2)}, {gibibytes(8)}};

}  // namespace costs
}  // namespace firedrill::sim
