#pragma once

#include "engine/analyzer/expressions/expressions.hpp"

// One function for each kind of relation. Its inputs are already bound.
namespace firedrill::analysis {

PlanPtr bind_relation(const ast::RelationPtr& relation, const Environment& env);

PlanPtr bind_table(const ast::Table& node, const Environment& env);
PlanPtr bind_values(const ast::Values& node, const Environment& env);
PlanPtr bind_table_function(const ast::TableFunction& node, const Environment& env);

// A bound select list. A generator's columns are among the items.
struct SelectList {
  Exprs items;
  std::vector<std::pair<ExprPtr, Exprs>> generators;
};
void add_item(const ast::ExpressionPtr& expression, Scope& scope, SelectList& list);
SelectList bind_items(const ast::Expressions& expressions, Scope& scope);
// An Aggregate of all rows if the list has aggregate functions, else a Project, with the nodes that it needs
// below.
PlanPtr select(SelectList list, const Scope& scope);
PlanPtr select_without_aggregates(SelectList list, PlanPtr input);
// The columns that a generator gives. Without `names` they have its own.
Exprs generator_columns(const ExprPtr& generator, const std::vector<std::string>& names);

PlanPtr bind_project(const ast::Project& node, const PlanPtr& input, const Environment& env);
PlanPtr bind_with_columns(const ast::WithColumns& node, const PlanPtr& input, const Environment& env);
PlanPtr bind_rename_columns(const ast::RenameColumns& node, const PlanPtr& input, const Environment& env);
PlanPtr bind_drop(const ast::Drop& node, const PlanPtr& input, const Environment& env);
PlanPtr bind_rename(const ast::Rename& node, const PlanPtr& input);
PlanPtr bind_lateral_view(const ast::LateralView& node, const PlanPtr& input, const Environment& env);

// `having` may be null.
PlanPtr bind_aggregate(const ast::Aggregate& node, const ast::ExpressionPtr& having, const PlanPtr& input,
                       const Environment& env);
PlanPtr aggregate(SelectList list, const Scope& scope, const ast::ExpressionPtr& having);
PlanPtr bind_pivot(const ast::Pivot& node, const PlanPtr& input, const Environment& env);
PlanPtr bind_unpivot(const ast::Unpivot& node, const PlanPtr& input, const Environment& env);

PlanPtr bind_filter(const ast::ExpressionPtr& condition, const PlanPtr& input, const Environment& env,
                    bool is_having = false);
PlanPtr bind_sort(const ast::Sort& node, const PlanPtr& input, const Environment& env);
PlanPtr bind_repartition(const ast::Repartition& node, const PlanPtr& input, const Environment& env);
PlanPtr bind_hint(const ast::Hint& node, const PlanPtr& input, const Environment& env);

PlanPtr bind_join(const ast::Join& node, const PlanPtr& left, const ast::RelationPtr& right,
                  const Environment& env);
// `right`, with new ids for the columns that `left` has too.
PlanPtr apart_from(const PlanPtr& left, const PlanPtr& right);
PlanPtr bind_set_operation(const ast::SetOperation& node, PlanPtr left, PlanPtr right,
                           const Environment& env);
PlanPtr bind_distinct(const ast::Distinct& node, const PlanPtr& input, const Environment& env, bool from_sql);

}  // namespace firedrill::analysis
