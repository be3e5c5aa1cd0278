#pragma once

#include <map>
#include <string>
#include <vector>

#include "engine/plan/logical.hpp"

// Nodes that only an analysed plan has. The optimizer removes or rewrites each of them.
namespace firedrill {

// Gives its child's columns a table name. Nothing below it can be named from above.
struct SubqueryAlias {
  static constexpr std::string_view kName = "SubqueryAlias";
  std::vector<std::string> qualifier;

  [[nodiscard]] Exprs output(const Plans& children) const;
};

// Over the Project of a USING join: the keys that it leaves out, which a qualified name still reaches.
struct HiddenKeys {
  static constexpr std::string_view kName = "HiddenKeys";
  Exprs columns;

  auto expressions() { return std::tie(columns); }
};

// Over the right side of a self-join, whose columns were given new ids.
struct Renewed {
  static constexpr std::string_view kName = "Renewed";
  PlanPtr original;
  std::map<ColumnId, ColumnId> new_ids;
};

// Keeps one row for each value of the keys.
struct Deduplicate {
  static constexpr std::string_view kName = "Deduplicate";
  Exprs keys;
  bool from_sql = false;  // SELECT DISTINCT, above which only the selected columns can be named.

  auto expressions() { return std::tie(keys); }
};

// INTERSECT or EXCEPT, of two children with the same types and no column id in common.
struct RowComparison {
  static constexpr std::string_view kName = "SetOperation";
  bool intersect = true;
  bool all = false;

  [[nodiscard]] Exprs output(const Plans& children) const;
  [[nodiscard]] std::string identity() const;
};

// Joins each row of its one child to the rows that a correlated subquery gives for it.
struct LateralJoin {
  static constexpr std::string_view kName = "LateralJoin";
  JoinType type = JoinType::Inner;
  ExprPtr subquery;
  Exprs columns;      // One for each of the subquery's, under ids of their own.
  ExprPtr condition;  // May be null.

  auto expressions() { return std::tie(subquery, columns, condition); }
  [[nodiscard]] Exprs output(const Plans& children) const {
    return join_output(type, children[0]->output(), columns, nullptr);
  }
  [[nodiscard]] std::string identity() const { return std::string(join_type_name(type)); }
};

// The children of a Subquery expression are the values that an IN looks up, then its parameters. A parameter
// is an Alias whose id the OuterReferences inside carry, so the query around it can be rewritten like any
// other.
Exprs looked_up_values(const ExprPtr& subquery);
Exprs subquery_parameters(const ExprPtr& subquery);

}  // namespace firedrill
