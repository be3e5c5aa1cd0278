#pragma once

#include "engine/sql/cursor.hpp"
#include "engine/sql/statement.hpp"

// Statements that change a lasting table's rows. Each begins after its first keyword.
namespace firedrill::sql {

Merge merge_statement(Cursor& cursor);
Update update_statement(Cursor& cursor);
Delete delete_statement(Cursor& cursor);
CopyInto copy_statement(Cursor& cursor);
Vacuum vacuum_statement(Cursor& cursor);

}  // namespace firedrill::sql
