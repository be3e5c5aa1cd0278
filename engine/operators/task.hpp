#pragma once

#include <functional>
#include <map>
#include <memory>
#include <vector>

#include "engine/expr/scalar_function.hpp"
#include "engine/plan/physical.hpp"

// Runs a stage's plan: see engine/plan/physical.hpp.
namespace firedrill {

// What all tasks of a stage share.
struct TaskSetting {
  Conf conf;
  std::shared_ptr<const FileSystem> files;
  std::int64_t query_start_micros = 0;
};

int partition_count(const PlanPtr& plan);

// Takes a result task's rows and returns what goes to the driver, such as a sample of them.
using RowConsumer = std::function<std::vector<Batch>(BatchStream& rows, int partition)>;

// The rows that each node put out, at full size.
using RowCounts = std::map<const Plan*, std::int64_t>;

// As Stage::compute. Without a ShuffleWrite or WriteFiles root, the rows go to `consumer` or the driver.
TaskResult run_task(const PlanPtr& plan, int partition, const TaskSetting& setting,
                    const RowConsumer& consumer = {}, RowCounts* counts = nullptr);

// One partition of a cached DataFrame.
struct CacheBlock {
  work::CacheBlockId id;
  std::vector<Batch> rows;
  Bytes bytes;  // As Spark would store them, at full size.
  std::shared_ptr<const WorkProfile> made_by;
};

// Collected rows for the build side of joins. The first task that needs a hash table builds it for all.
std::shared_ptr<const Broadcast> make_broadcast(std::int64_t id, const Schema& schema,
                                                std::vector<Batch> rows);

// The rows as Spark's UnsafeRows, at full size.
Bytes unsafe_row_bytes(const Batch& batch);

}  // namespace firedrill
