#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "engine/column/batch.hpp"

namespace firedrill {

// The rows [begin, end) of a window's input.
struct RowFrame {
  RowIndex begin = 0;
  RowIndex end = 0;
};

// The running state of one aggregate function for all groups of a task.
class Accumulator {
 public:
  virtual ~Accumulator() = default;

  virtual void resize(std::int64_t groups) = 0;  // Only grows. New groups have seen no row.
  // Row i belongs to groups[i]. The batch holds the arguments, or for merge() the buffers.
  virtual void update(std::span<const RowIndex> groups, const Batch& arguments) = 0;
  virtual void merge(std::span<const RowIndex> groups, const Batch& buffers) = 0;
  // Instead of all three: one group for each frame, which sees that frame's rows.
  virtual void update_frames(std::span<const RowFrame> frames, const Batch& arguments) = 0;

  // One row for each group. Either may be called once.
  virtual std::vector<Column> buffers() = 0;
  virtual Column results() = 0;
};

// An aggregate function bound to its argument types.
class AggregateFunction {
 public:
  virtual ~AggregateFunction() = default;
  [[nodiscard]] virtual std::unique_ptr<Accumulator> start() const = 0;

  // The columns that a partial aggregate hands on.
  Schema buffer_schema;
  // What Spark would shuffle, where we keep something else. It decides the operator and the bytes.
  Schema spark_buffer_schema;
  bool keeps_objects = false;  // Spark plans an ObjectHashAggregate: collect_list, percentile.
  bool order_matters = false;  // A sort below it is not redundant: first, collect_list, a sum of doubles.
  // What the one buffer of a collecting function grows with. It is a struct whose first field is a list.
  enum class Growth { None, DistinctValues, Rows };
  Growth growth = Growth::None;
  std::string variant;  // As in ScalarFunction.
};

// Ranking and offset functions. The window operator knows how to run each.
class WindowFunction {
 public:
  enum class Kind { RowNumber, Rank, DenseRank, PercentRank, CumeDist, Ntile, Shift, NthValue };
  Kind kind;
  std::int64_t offset = 0;  // Buckets; rows ahead, negative for lag; or n.
  bool ignore_nulls = false;
};

}  // namespace firedrill
