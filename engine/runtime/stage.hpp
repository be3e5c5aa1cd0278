#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "engine/column/batch.hpp"
#include "engine/runtime/work_profile.hpp"

namespace firedrill {

class Stage;
struct MapRows;        // engine/operators
struct MapsByReducer;  // engine/operators
struct CacheBlock;     // engine/operators
struct WrittenFiles;   // engine/io

struct ShuffleBlock {
  int reducer = 0;
  Bytes bytes;  // Compressed.
};

// What one map task wrote. Sizes and counts are full size.
struct MapOutput {
  std::vector<ShuffleBlock> blocks;  // Those that are not empty, in the order of their reducers.
  int reducers = 0;
  std::int64_t records = 0;
  Bytes data_size;  // As UnsafeRows.
  std::shared_ptr<const MapRows> rows;
};

// Its rows stay on the host even when the simulated executor that holds them is lost.
class Shuffle {
 public:
  int id = 0;
  int reducers = 0;
  std::shared_ptr<Stage> map_stage;
  std::vector<std::shared_ptr<const MapOutput>> outputs;  // One for each map task; null until it commits.

  // Made for the first task that reads it, so that no reader has to look at every map's output.
  mutable std::once_flag indexed;
  mutable std::shared_ptr<const MapsByReducer> index;
};

struct TaskResult {
  WorkProfile profile;
  std::vector<Batch> rows;                                // For the driver.
  std::shared_ptr<const MapOutput> map_output;            // Of a map task.
  std::shared_ptr<const WrittenFiles> files;              // Of a write.
  std::vector<std::shared_ptr<const CacheBlock>> blocks;  // Cached on the way.
};

class Stage {
 public:
  virtual ~Stage() = default;

  // On any host thread, at any time after the parents are complete, perhaps in vain or more than once.
  // It changes nothing and does not throw: an error ends the profile.
  [[nodiscard]] virtual TaskResult compute(int partition) const = 0;
  // Once for each partition of a job, at the virtual moment when an attempt succeeds, while the driver waits.
  virtual void commit(int partition, TaskResult result) = 0;

  int tasks = 0;
  std::vector<std::shared_ptr<Shuffle>> parents;
  const Shuffle* output = nullptr;     // Of a map stage.
  std::vector<std::string> operators;  // From the source on: "Scan parquet", "Filter", "Exchange".
  bool runs_python = false;            // Then no result may be used for a second attempt.
};

}  // namespace firedrill
