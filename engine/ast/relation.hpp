#pragma once

#include <utility>

#include "engine/ast/expression.hpp"
#include "engine/plan/logical.hpp"

// Queries as users write them. A node has one input unless its comment says otherwise.
namespace firedrill::ast {

// Leaves.
struct Resolved {  // An existing DataFrame.
  PlanPtr plan;
};
struct Table {  // A table, a view or a common table expression.
  Path name;
};
struct OneRow {};  // SELECT without FROM.
struct Values {
  std::vector<Expressions> rows;
};
struct TableFunction {  // range, or a generator.
  std::string name;
  Expressions arguments;
};

struct Project {
  Expressions items;
};
struct WithColumns {
  Expressions aliases;  // Each replaces the column of its name, or is added.
};
struct RenameColumns {
  std::vector<std::pair<std::string, std::string>> renames;  // Absent names are passed over.
};
struct Drop {
  std::vector<std::string> names;  // Whole column names; absent ones are passed over.
  Expressions columns;
};
struct Filter {
  ExpressionPtr condition;
};
// Over a Project, which is then an aggregate of all rows, or an Aggregate.
struct Having {
  ExpressionPtr condition;
};
struct Aggregate {
  Expressions keys;
  Expressions items;  // The whole select list. groupBy() passes its keys here too.
  // For ROLLUP, CUBE and GROUPING SETS: each set as indexes into `keys`.
  std::optional<std::vector<std::vector<std::size_t>>> grouping_sets;
  bool group_by_all = false;
};
struct Pivot {
  std::optional<Expressions> keys;  // None in SQL: all columns that are not otherwise used.
  ExpressionPtr column;
  Expressions values;  // Constants, each perhaps with an Alias.
  Expressions aggregates;
};
struct Unpivot {
  std::optional<Expressions> ids;     // None: all other columns.
  std::optional<Expressions> values;  // None: all other columns. Each perhaps with an Alias.
  std::string name_column;
  std::string value_column;
  bool include_nulls = true;
};
struct Sort {
  Expressions keys;  // SortKeys.
  bool global = true;
  bool by_all = false;  // ORDER BY ALL: `keys` is one childless SortKey that holds for every column.
};
struct Limit {
  ExpressionPtr count;
};
struct Offset {
  ExpressionPtr count;
};
struct Distinct {
  std::optional<std::vector<std::string>> columns;  // dropDuplicates(subset)
};
// Two inputs.
struct Join {
  JoinType type = JoinType::Inner;
  ExpressionPtr condition;
  std::vector<std::string> using_columns;
  bool natural = false;
  bool lateral = false;
};
// Two inputs.
struct SetOperation {
  enum class Kind { Union, Intersect, Except };
  Kind kind;
  bool all = false;
  bool by_name = false;
  bool allow_missing_columns = false;
};
struct LateralView {
  ExpressionPtr generator;
  bool outer = false;
  std::string table;
  std::vector<std::string> columns;
};
// `AS name (columns)`, df.alias(name) and df.toDF(columns).
struct Rename {
  std::optional<std::string> table;
  std::optional<std::vector<std::string>> columns;
};
struct With {
  std::vector<std::pair<std::string, RelationPtr>> definitions;
};
// In SQL the parameters of a join hint are Names of tables below; from df.hint() there are none.
struct Hint {
  std::string name;
  Expressions parameters;
};
struct Repartition {
  firedrill::Repartition::Kind kind;
  std::optional<int> partitions;
  Expressions keys;
};
using firedrill::Sample;
struct MapInPython {
  std::shared_ptr<const PythonFunction> function;
  Expressions keys;  // GroupedMap only.
};

struct Relation {
  using Node =
      std::variant<Resolved, Table, OneRow, Values, TableFunction, Project, WithColumns, RenameColumns, Drop,
                   Filter, Having, Aggregate, Pivot, Unpivot, Sort, Limit, Offset, Distinct, Join,
                   SetOperation, LateralView, Rename, With, Hint, Repartition, Sample, MapInPython>;
  Node node;
  std::vector<RelationPtr> inputs;
  OriginPtr origin;

  template <class T>
  [[nodiscard]] const T* as() const {
    return std::get_if<T>(&node);
  }
};

inline RelationPtr make_relation(Relation::Node node, std::vector<RelationPtr> inputs = {}) {
  return std::make_shared<const Relation>(std::move(node), std::move(inputs));
}

}  // namespace firedrill::ast
