#pragma once

#include "engine/sql/cursor.hpp"
#include "engine/sql/statement.hpp"

// Statements that define things, each after its first keyword. None if it is of a kind that we lack.
namespace firedrill::sql {

std::optional<Statement> create_statement(Cursor& cursor);
std::optional<Statement> drop_statement(Cursor& cursor);
std::optional<Statement> alter_statement(Cursor& cursor);
std::pair<std::string, std::string> source_option(Cursor& cursor);  // Its key is in lower case.

}  // namespace firedrill::sql
