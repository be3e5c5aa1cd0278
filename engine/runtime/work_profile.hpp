#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "engine/base/error.hpp"
#include "engine/base/units.hpp"

// What a task did, in order and at full size. The engine writes it and the simulator replays it, which
// decides how long the task takes, whether it spills and whether it survives.
namespace firedrill {

struct WorkProfile;
class Shuffle;

// The part of a shuffle that one task reads: [begin, end) of map tasks and of reduce partitions.
struct ShuffleSlice {
  int map_begin = 0;
  int map_end = 0;
  int reduce_begin = 0;
  int reduce_end = 0;
};

namespace work {

// If the file has another version by the time of the replay, the task is computed again.
struct OpenFile {
  std::string path;
  std::int64_t version = 0;  // 0 if it was missing.
};

// Input metrics. A range reads records but no bytes.
struct ReadInput {
  Bytes bytes;
  std::int64_t records = 0;
};

struct FetchShuffle {
  std::shared_ptr<const Shuffle> shuffle;
  ShuffleSlice slice;
  std::int64_t records = 0;  // As Spark would report them.
  bool reported = true;      // False if the task stops early, and Spark shows no read metrics.
};

// What the cost table has a price for.
enum class Operation {
  Generate,  // range, local rows
  DecodeColumnar,
  ParseText,
  Evaluate,  // Rows times expression nodes.
  Aggregate,
  Sort,  // Rows; the simulator adds the logarithm.
  HashBuild,
  HashProbe,
  MergeJoin,
  NestedLoop,  // Pairs.
  Window,
  Expand,
  Deserialize,
  Serialize,
  EncodeColumnar,
  FormatText,
};

struct Compute {
  Operation operation;
  std::int64_t rows = 0;
  Bytes bytes;
};

// An operator holds rows in execution memory until the task ends. What does not fit spills, if it can.
struct HoldRows {
  enum class Holder { Sort, HashAggregate, ShuffleWriter, HashJoin, RowBuffer };
  Holder holder;
  std::int64_t rows = 0;
  Bytes bytes;       // As UnsafeRows.
  Bytes compressed;  // If all were spilled.
  bool radix = false;
  bool fast_map = false;  // A partial aggregate, whose first page Spark does not count.
};

// Objects that the memory manager does not see: the largest group, or the matches of one join key.
struct HoldObjects {
  Bytes bytes;
};

struct RunPython {
  std::int64_t rows = 0;
  Bytes sent;
  Bytes received;
  Bytes largest_call;  // What the worker held at once.
  bool arrow = false;
  Duration slept{};
  std::string printed;
};

struct ReadBroadcast {
  std::int64_t id = 0;  // An executor fetches each only once.
  Bytes bytes;
};

struct CacheBlockId {
  std::int64_t cache = 0;
  int partition = 0;
  friend auto operator<=>(const CacheBlockId&, const CacheBlockId&) = default;
};
struct WriteCache {
  CacheBlockId block;
  Bytes bytes;
  bool use_memory = true;
  bool use_disk = true;
};
struct ReadCache {
  CacheBlockId block;
  Bytes bytes;
  std::int64_t batches = 0;
  std::shared_ptr<const WorkProfile> rebuild;  // Replayed instead if the block is gone.
};

// Compressed bytes. Their split by reducer is in the task's MapOutput.
struct WriteShuffle {
  Bytes bytes;
  std::int64_t records = 0;
};

struct WriteFile {
  Bytes bytes;
  std::int64_t records = 0;
};

struct SendResult {
  Bytes bytes;  // Serialised.
};

using Step = std::variant<OpenFile, ReadInput, FetchShuffle, Compute, HoldRows, HoldObjects, RunPython,
                          ReadBroadcast, WriteCache, ReadCache, WriteShuffle, WriteFile, SendResult>;

// What the driver does itself.
struct ListFiles {
  std::int64_t directories = 0;
  std::int64_t files = 0;
};
struct ReceiveRows {
  std::int64_t rows = 0;
  Bytes bytes;  // As UnsafeRows.
};
struct BuildBroadcast {
  std::int64_t id = 0;
  std::int64_t rows = 0;
  Bytes bytes;
};
struct PlanQuery {
  std::int64_t nodes = 0;
};
struct CommitFiles {
  std::int64_t files = 0;
};
struct DropCache {
  std::int64_t cache = 0;
};

using DriverStep = std::variant<ListFiles, ReceiveRows, BuildBroadcast, PlanQuery, CommitFiles, DropCache>;

}  // namespace work

struct WorkProfile {
  std::vector<work::Step> steps;
  std::optional<SparkError> error;  // Raised after the last step.

  // Both add to a step of their kind since the last other step, so a profile does not grow with the batches.
  void read(Bytes bytes, std::int64_t records);
  void compute(work::Operation operation, std::int64_t rows, Bytes bytes = {});
};

}  // namespace firedrill
