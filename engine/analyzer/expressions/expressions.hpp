#pragma once

#include "engine/analyzer/scope.hpp"

// Binds what users write to the columns of a scope.
namespace firedrill::analysis {

ExprPtr bind_expression(const ast::ExpressionPtr& expression, Scope& scope);
Exprs bind_all(const ast::Expressions& expressions, Scope& scope);                    // Stars are expanded.
ExprPtr bind_constant(const ast::ExpressionPtr& expression, const Environment& env);  // It sees no column.
ExprPtr bind_sort_key(const ast::ExpressionPtr& expression, Scope& scope);  // Ascending, unless it says.
// The name that an expression has of itself, as a column or an alias does.
std::optional<std::string> own_name(const ast::Expression& expression);

// Null if nothing has the name.
ExprPtr find_name(const ast::Path& name, const Exprs& columns, const Environment& env);
ExprPtr try_bind_name(const ast::Name& name, Scope& scope);
ExprPtr bind_name(const ast::Name& name, Scope& scope);
ExprPtr frame_column(const ast::Name& name, const Environment& env);  // df["a"], as df has it.
Exprs expand_star(const ast::Star& star, Scope& scope);               // Attributes and Aliases.

ExprPtr extract_field(const ExprPtr& parent, const std::string& name, const Environment& env);
ExprPtr extract_value(const ExprPtr& parent, const ExprPtr& key, const Environment& env);
// A null `value` drops the field.
ExprPtr update_field(const ExprPtr& parent, std::span<const std::string> path, const ExprPtr& value,
                     const Environment& env);
ExprPtr make_struct(const std::vector<std::string>& names, const Exprs& values, const Conf& conf);
ExprPtr null_where_null(const ExprPtr& original, const ExprPtr& rebuilt, const Conf& conf);

ExprPtr bind_call(const ast::Expression& expression, Scope& scope, bool over_window = false);
ExprPtr bind_python_call(const std::shared_ptr<const PythonFunction>& function,
                         const ast::Expression& expression, Scope& scope, bool over_window = false);
ExprPtr bind_grouping(const Exprs& arguments, const Scope& scope);
ExprPtr bind_grouping_id(const Exprs& arguments, const Scope& scope);
ExprPtr bind_time_window(const Exprs& arguments, Scope& scope);

// Until add_windows() moves it to a Window node, a Windowed also has its partitioning and order as children.
ExprPtr bind_window(const ast::Expression& expression, Scope& scope);
// Computes the window functions of `exprs` over `input`, and makes `exprs` read them.
PlanPtr add_windows(Exprs& exprs, PlanPtr input);

ExprPtr bind_subquery(const ast::Expression& expression, Scope& scope);
// A Subquery expression that may read the columns of `scope`.
ExprPtr correlated_subquery(Subquery::Kind kind, const ast::RelationPtr& query, const Scope& scope);

}  // namespace firedrill::analysis
