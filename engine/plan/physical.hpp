#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/io/write_job.hpp"
#include "engine/plan/logical.hpp"
#include "engine/runtime/stage.hpp"

// The nodes of a stage's plan, beside these logical ones, which operators run as they are: ExistingRows,
// Range (with its slices), Project, Filter, Generate, Expand, Sample, MapInPython, and, each within a
// partition, Sort, Limit and Window. Window and grouped MapInPython get their input sorted.
// No expression here holds a Subquery, and only EvalPython and an aggregate hold a PythonCall.
namespace firedrill {

class Broadcast;    // engine/operators
struct CacheBlock;  // engine/operators

// Leaf.
struct FileScan {
  static constexpr std::string_view kName = "FileScan";
  std::shared_ptr<const FileTable> table;
  Exprs columns;
  Exprs data_filters;
  Exprs partition_filters;  // Already applied to `tasks`.
  std::shared_ptr<const std::vector<std::vector<FileSplit>>> tasks;

  auto expressions() { return std::tie(columns, data_filters, partition_filters); }
  [[nodiscard]] Exprs output(const Plans& /*children*/) const { return columns; }
  [[nodiscard]] std::string identity() const;
};

// Leaf: a LocalRelation's rows in even slices.
struct LocalScan {
  static constexpr std::string_view kName = "LocalTableScan";
  Exprs columns;
  Batch rows;
  int slices = 0;

  auto expressions() { return std::tie(columns); }
  [[nodiscard]] Exprs output(const Plans& /*children*/) const { return columns; }
  [[nodiscard]] std::string identity() const;
};

// Leaf: one task for each slice.
struct ShuffleRead {
  static constexpr std::string_view kName = "ShuffleRead";
  Exprs columns;
  std::shared_ptr<Shuffle> shuffle;
  std::vector<ShuffleSlice> slices;

  auto expressions() { return std::tie(columns); }
  [[nodiscard]] Exprs output(const Plans& /*children*/) const { return columns; }
};

// Leaf, and only a join's build side.
struct BroadcastRead {
  static constexpr std::string_view kName = "BroadcastRead";
  Exprs columns;
  std::shared_ptr<const Broadcast> broadcast;

  auto expressions() { return std::tie(columns); }
  [[nodiscard]] Exprs output(const Plans& /*children*/) const { return columns; }
};

// Reads a partition's block if there is one, and else makes it from the child, which has all columns.
struct CacheScan {
  static constexpr std::string_view kName = "InMemoryTableScan";
  Exprs columns;
  std::vector<std::size_t> fields;  // Each column's place in the child's output.
  std::int64_t cache = 0;
  bool use_memory = true;
  bool use_disk = true;
  // As they were when the stage was made: one for each partition, null if not built.
  std::vector<std::shared_ptr<const CacheBlock>> blocks;

  auto expressions() { return std::tie(columns); }
  [[nodiscard]] Exprs output(const Plans& /*children*/) const { return columns; }
  [[nodiscard]] std::string identity() const;
};

// Output: one column for each key, then for each function its buffers or its result.
struct GroupRows {
  static constexpr std::string_view kName = "GroupRows";
  enum class Strategy { Hash, ObjectHash, Sort };  // Spark's operator. Sort gets sorted input.
  enum class Mode {
    Partial,       // Arguments to buffers.
    PartialMerge,  // Buffers to buffers.
    Final,         // Buffers to result.
    Complete,      // Arguments to result. The only mode of a grouped-aggregate PythonCall.
  };
  struct Function {
    Mode mode;
    std::vector<ColumnId> input_buffers;  // For the two modes that merge.
  };
  Strategy strategy = Strategy::Hash;
  Exprs keys;   // Attributes and Aliases.
  Exprs calls;  // AggregateCalls. The planner has dealt with DISTINCT. Merging modes ignore their children.
  std::vector<Function> functions;  // One for each call.
  Exprs results;                    // Attributes: the output after the keys.
  bool after_shuffle = false;       // It sees all rows of its groups.

  auto expressions() { return std::tie(keys, calls, results); }
  [[nodiscard]] Exprs output(const Plans& children) const;
  [[nodiscard]] std::string identity() const;
};

// Two children.
struct JoinRows {
  static constexpr std::string_view kName = "JoinRows";
  enum class Algorithm { BroadcastHash, ShuffledHash, SortMerge, BroadcastNestedLoop, Cartesian };
  Algorithm algorithm;
  JoinType type = JoinType::Inner;
  Exprs left_keys;  // A NULL key matches nothing; the planner spells `<=>` as Spark does, with two keys.
  Exprs right_keys;
  ExprPtr condition;  // Beyond the keys. May be null.
  ExprPtr exists;
  bool build_left = false;
  bool null_aware = false;  // NOT IN, as a broadcast anti join on one key.
  bool skewed = false;

  auto expressions() { return std::tie(left_keys, right_keys, condition, exists); }
  [[nodiscard]] Exprs output(const Plans& children) const {
    return join_output(type, children[0]->output(), children[1]->output(), exists);
  }
  [[nodiscard]] std::string identity() const;
};

// The first rows of each partition, in order.
struct TopK {
  static constexpr std::string_view kName = "TopK";
  Exprs keys;  // SortKeys.
  std::int64_t count = 0;

  auto expressions() { return std::tie(keys); }
  [[nodiscard]] std::string identity() const;
};

// Of sorted input, the rows whose rank within their group is at most `limit`. The optimizer adds it.
struct WindowGroupLimit {
  static constexpr std::string_view kName = "WindowGroupLimit";
  Exprs partition_by;
  Exprs order_by;
  ExprPtr rank;  // A WindowCall: row_number, rank or dense_rank.
  std::int64_t limit = 0;
  bool partial = false;

  auto expressions() { return std::tie(partition_by, order_by, rank); }
  [[nodiscard]] std::string identity() const;
};

// The children's partitions one after another or, if aligned, partition i of each together.
struct UnionRows {
  static constexpr std::string_view kName = "UnionRows";
  bool aligned = false;

  [[nodiscard]] Exprs output(const Plans& children) const { return Union{}.output(children); }
  [[nodiscard]] std::string identity() const;
};

struct Coalesce {
  static constexpr std::string_view kName = "Coalesce";
  int partitions = 1;

  [[nodiscard]] std::string identity() const;
};

// Appends a column for each call.
struct EvalPython {
  static constexpr std::string_view kName = "EvalPython";
  Exprs calls;  // Aliases, each directly over a PythonCall whose arguments hold none.

  auto expressions() { return std::tie(calls); }
  [[nodiscard]] Exprs output(const Plans& children) const;
};

// Root of a map stage.
struct ShuffleWrite {
  static constexpr std::string_view kName = "ShuffleWrite";
  enum class Kind { Single, Hash, RoundRobin, Range };
  Kind kind;
  int partitions = 1;
  Exprs keys;    // For Range, SortKeys.
  Batch bounds;  // For Range: one column for each key, and one row fewer than there are partitions.

  auto expressions() { return std::tie(keys); }
  [[nodiscard]] std::string identity() const;
};

// Root of a write's last stage.
struct WriteFiles {
  static constexpr std::string_view kName = "WriteFiles";
  std::shared_ptr<const WriteJob> job;
};

}  // namespace firedrill
