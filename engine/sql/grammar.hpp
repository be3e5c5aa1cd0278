#pragma once

#include <optional>
#include <string>

#include "engine/sql/cursor.hpp"

// The rules of the grammar that others refer to. Each reads its construct at the cursor; one named
// `_if_any` reads nothing and returns nothing if the construct is not there.
namespace firedrill::sql {

// types.cpp
DataType data_type(Cursor& cursor);
Field column_definition(Cursor& cursor);

// literals.cpp
ast::ExpressionPtr literal_if_any(Cursor& cursor);
ast::ExpressionPtr text_literal(std::string_view text);
std::int64_t whole_number(Cursor& cursor);

// intervals.cpp
std::optional<Column> interval_if_any(Cursor& cursor);
std::optional<DataType> interval_fields_if_any(Cursor& cursor);  // DAY TO SECOND

// expressions.cpp
ast::ExpressionPtr expression(Cursor& cursor);
ast::ExpressionPtr value_expression(Cursor& cursor);  // Without predicates and logic.
ast::ExpressionPtr named_expression(Cursor& cursor);  // Perhaps with an alias.
ast::ExpressionPtr sort_item(Cursor& cursor);
SortKey sort_direction(Cursor& cursor);
ast::ExpressionPtr function(std::string name, ast::Expressions arguments, OriginPtr origin = {});

// primaries.cpp
ast::ExpressionPtr primary(Cursor& cursor);

// calls.cpp
ast::ExpressionPtr function_call(Cursor& cursor);
ast::Expressions call_arguments(Cursor& cursor);  // With their parentheses.

// windows.cpp
ast::Over window_specification(Cursor& cursor);
std::map<std::string, Cursor::Mark> find_named_windows(const Cursor& cursor);  // Of the SELECT at hand.

// grouping.cpp
ast::Aggregate group_by(Cursor& cursor);  // After GROUP BY.
ast::ExpressionPtr ordinal_if_integer(const ast::ExpressionPtr& key);

// queries.cpp
bool at_query(const Cursor& cursor, std::size_t ahead = 0);
bool at_clause(const Cursor& cursor);  // At a keyword that ends a list, and so is no alias.
ast::RelationPtr query(Cursor& cursor);
std::optional<ast::With> common_tables_if_any(Cursor& cursor);

// relations.cpp
ast::RelationPtr relation_primary(Cursor& cursor);  // A table or a subquery, with its alias.
ast::RelationPtr from_clause(Cursor& cursor);       // After FROM.
ast::RelationPtr inline_table(Cursor& cursor);      // After VALUES.

}  // namespace firedrill::sql
