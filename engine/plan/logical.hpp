#pragma once

#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "engine/column/batch.hpp"
#include "engine/plan/plan.hpp"

// The nodes of an analysed plan. One child each, unless the comment says otherwise. A node that makes new
// columns lists their Attributes in `columns`. Those that need no planning are physical nodes as well.
namespace firedrill {

struct FileTable;

// Leaf: rows that the optimizer can see, from VALUES or a command. SELECT without FROM reads one row of it.
struct LocalRelation {
  static constexpr std::string_view kName = "LocalRelation";
  Exprs columns;
  Batch rows;

  auto expressions() { return std::tie(columns); }
  [[nodiscard]] Exprs output(const Plans& /*children*/) const { return columns; }
  [[nodiscard]] std::string identity() const;
};

// Leaf: rows from createDataFrame or parallelize, already sliced. Their size is unknown to the planner.
struct ExistingRows {
  static constexpr std::string_view kName = "LogicalRDD";
  Exprs columns;
  std::shared_ptr<const std::vector<Batch>> partitions;
  ColumnId source = new_column_id();  // The same for copies, with whatever column ids.

  auto expressions() { return std::tie(columns); }
  [[nodiscard]] Exprs output(const Plans& /*children*/) const { return columns; }
  [[nodiscard]] std::string identity() const;
};

// Leaf.
struct Range {
  static constexpr std::string_view kName = "Range";
  Exprs columns;
  std::int64_t start = 0;
  std::int64_t end = 0;
  std::int64_t step = 1;
  std::optional<int> slices;

  auto expressions() { return std::tie(columns); }
  [[nodiscard]] Exprs output(const Plans& /*children*/) const { return columns; }
  [[nodiscard]] std::string identity() const;
  [[nodiscard]] std::int64_t rows() const;
};

// Leaf: files as they were listed when the program read them. Columns follow FileTable::schema().
struct FileRelation {
  static constexpr std::string_view kName = "Relation";
  Exprs columns;
  std::shared_ptr<const FileTable> table;

  auto expressions() { return std::tie(columns); }
  [[nodiscard]] Exprs output(const Plans& /*children*/) const { return columns; }
  [[nodiscard]] std::string identity() const;
};

struct Project {
  static constexpr std::string_view kName = "Project";
  Exprs items;  // Attributes and Aliases.

  auto expressions() { return std::tie(items); }
  [[nodiscard]] Exprs output(const Plans& /*children*/) const { return attributes_of(items); }
};

struct Filter {
  static constexpr std::string_view kName = "Filter";
  ExprPtr condition;

  auto expressions() { return std::tie(condition); }
};

// Also DISTINCT and dropDuplicates.
struct Aggregate {
  static constexpr std::string_view kName = "Aggregate";
  Exprs keys;   // Any expressions.
  Exprs items;  // Attributes and Aliases, over the keys and AggregateCalls.

  auto expressions() { return std::tie(keys, items); }
  [[nodiscard]] Exprs output(const Plans& /*children*/) const { return attributes_of(items); }
  [[nodiscard]] std::string identity() const;
};

// Existence keeps every left row and adds a boolean column: whether it has a match.
enum class JoinType { Inner, Cross, LeftOuter, RightOuter, FullOuter, LeftSemi, LeftAnti, Existence };
enum class JoinHint { None, Broadcast, Merge, ShuffleHash, ShuffleReplicate };
std::string_view join_type_name(JoinType type);
Exprs join_output(JoinType type, const Exprs& left, const Exprs& right, const ExprPtr& exists);

// Two children, which share no column id.
struct Join {
  static constexpr std::string_view kName = "Join";
  JoinType type = JoinType::Inner;
  ExprPtr condition;  // May be null.
  ExprPtr exists;     // Existence only.
  JoinHint left_hint = JoinHint::None;
  JoinHint right_hint = JoinHint::None;

  auto expressions() { return std::tie(condition, exists); }
  [[nodiscard]] Exprs output(const Plans& children) const {
    return join_output(type, children[0]->output(), children[1]->output(), exists);
  }
  [[nodiscard]] std::string identity() const;
};

// Asks for a strategy for the nearest join above. The optimizer moves it there.
struct Hinted {
  static constexpr std::string_view kName = "ResolvedHint";
  JoinHint hint;
};

// Two or more children with the same types. Its columns are the first child's, nullable if any child's are.
struct Union {
  static constexpr std::string_view kName = "Union";

  [[nodiscard]] Exprs output(const Plans& children) const;
};

struct Sort {
  static constexpr std::string_view kName = "Sort";
  Exprs keys;          // SortKeys.
  bool global = true;  // Else within each partition.

  auto expressions() { return std::tie(keys); }
  [[nodiscard]] std::string identity() const;
};

// Skips `offset` rows, then keeps `count`.
struct Limit {
  static constexpr std::string_view kName = "Limit";
  std::optional<std::int64_t> count;
  std::int64_t offset = 0;
  bool global = true;  // Else within each partition.

  [[nodiscard]] std::string identity() const;
};

// Appends a column for each function.
struct Window {
  static constexpr std::string_view kName = "Window";
  Exprs functions;  // Aliases, each directly over a Windowed.
  Exprs partition_by;
  Exprs order_by;  // SortKeys.

  auto expressions() { return std::tie(functions, partition_by, order_by); }
  [[nodiscard]] Exprs output(const Plans& children) const;
  [[nodiscard]] std::string identity() const;
};

// For each input row, one row for each that the generator gives: the `kept` input columns, then `columns`.
struct Generate {
  static constexpr std::string_view kName = "Generate";
  ExprPtr generator;  // A GeneratorCall.
  Exprs kept;
  Exprs columns;

  auto expressions() { return std::tie(generator, kept, columns); }
  [[nodiscard]] Exprs output(const Plans& children) const;
};

// For each input row, one row for each projection.
struct Expand {
  static constexpr std::string_view kName = "Expand";
  Exprs projections;  // One after the other, each as long as `columns`.
  Exprs columns;      // May reuse the ids of input columns that every projection hands on unchanged.

  auto expressions() { return std::tie(projections, columns); }
  [[nodiscard]] Exprs output(const Plans& /*children*/) const { return columns; }
  [[nodiscard]] std::string identity() const;
};

// Keeps the rows whose draw is in [lower, upper).
struct Sample {
  static constexpr std::string_view kName = "Sample";
  double lower = 0;
  double upper = 1;
  bool with_replacement = false;
  std::int64_t seed = 0;

  [[nodiscard]] std::string identity() const;
};

struct Repartition {
  static constexpr std::string_view kName = "Repartition";
  enum class Kind {
    Coalesce,
    Shuffle,  // By the keys' hash, or round robin if there are none.
    Range,    // The keys are SortKeys.
    Rebalance,
  };
  Kind kind;
  std::optional<int> partitions;
  Exprs keys;

  auto expressions() { return std::tie(keys); }
  [[nodiscard]] std::string identity() const;
};

// Hands each group, or each partition, to a Python function.
struct MapInPython {
  static constexpr std::string_view kName = "MapInPython";
  std::shared_ptr<const PythonFunction> function;
  Exprs keys;       // GroupedMap only.
  Exprs arguments;  // Attributes.
  Exprs columns;

  auto expressions() { return std::tie(keys, arguments, columns); }
  [[nodiscard]] Exprs output(const Plans& /*children*/) const { return columns; }
  [[nodiscard]] std::string identity() const;
};

}  // namespace firedrill
