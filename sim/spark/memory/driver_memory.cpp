#include "sim/spark/memory/driver_memory.hpp"

#include <algorithm>
#include <utility>

#include "sim/spark/costs.hpp"

namespace firedrill::sim {
namespace {

constexpr std::string_view kHeapSpace = "java.lang.OutOfMemoryError: Java heap space";
constexpr std::string_view kBroadcastHeapSpace =
    "java.lang.OutOfMemoryError: Not enough memory to build and broadcast the table to all worker nodes. "
    "Set spark.sql.autoBroadcastJoinThreshold to -1, or raise spark.driver.memory.";

Duration times(Duration each, std::int64_t count) { return stretched(each, static_cast<double>(count)); }

}  // namespace

Duration time_to_run_out(Bytes heap) {
  const Duration per_gibibyte = costs::kFullGcPerGibibyte * costs::kFullGcsBeforeDeath;
  return Duration{mul_div(per_gibibyte.count(), heap.count(), gibibytes(1).count())};
}

DriverMemory::Effort DriverMemory::perform(const work::DriverStep& step) {
  return std::visit(
      Overloaded{
          [&](const work::ListFiles& listing) { return list(listing); },
          [&](const work::BuildBroadcast& table) { return broadcast(table); },
          [&](const work::ReceiveRows& rows) {
            return hold(rows.bytes + costs::kCollectedRow * rows.rows, times(costs::kCollectRow, rows.rows),
                        kHeapSpace);
          },
          [](const work::PlanQuery& plan) { return Effort{times(costs::kPlanNode, plan.nodes)}; },
          [&](const work::CommitFiles& commit) {
            return Effort{times(store_request_, 1 + commit.files / costs::kCommitThreads)};
          },
          [](const work::DropCache&) { return Effort{costs::kMessage}; },
      },
      step);
}

DriverMemory::Effort DriverMemory::hold(Bytes size, Duration time, std::string_view failure) const {
  const Bytes before = costs::kIdleHeap + listing_ + broadcast_size_;
  if (before + size > heap_) {
    const Bytes room = heap_ - std::min(before, heap_);
    const Duration until_full{mul_div(time.count(), room.count(), std::max<std::int64_t>(size.count(), 1))};
    return {.time = until_full + time_to_run_out(heap_),
            .unresponsive = true,
            .error = SparkError(ErrorClass::Spark, "", std::string(failure))};
  }
  const double overhead = gc_overhead(before + size, heap_);
  return {.time = stretched(time, 1 + overhead), .unresponsive = overhead > costs::kUnresponsiveGc};
}

DriverMemory::Effort DriverMemory::list(const work::ListFiles& step) {
  const Bytes size = costs::kListedFile * step.files;
  const Bytes growth = size - std::min(size, listing_);
  Effort effort =
      hold(growth, times(store_request_, step.directories) + times(costs::kListFile, step.files), kHeapSpace);
  if (!effort.error) listing_ += growth;
  return effort;
}

// While it is built, the driver holds the table twice: as a hash table, and serialised for sending.
DriverMemory::Effort DriverMemory::broadcast(const work::BuildBroadcast& step) {
  Effort effort = hold(step.bytes * 2, times(costs::kBroadcastRow, step.rows), kBroadcastHeapSpace);
  if (!effort.error) {
    broadcast_size_ += step.bytes;
    broadcasts_.push_back(step.id);
  }
  return effort;
}

std::vector<std::int64_t> DriverMemory::end_query() {
  broadcast_size_ = {};
  return std::exchange(broadcasts_, {});
}

}  // namespace firedrill::sim
