#pragma once

#include "engine/catalog/catalog.hpp"
#include "engine/session/session.hpp"
#include "engine/sql/statement.hpp"

// What each SQL command does. Those that return nothing give a DataFrame without columns.
namespace firedrill {

// table_commands.cpp
void run(Session& session, const sql::CreateTable& command);
void run(Session& session, const sql::CreateDatabase& command);
void run(Session& session, const sql::Drop& command);
void run(Session& session, const sql::Truncate& command);
void run(Session& session, const sql::AddColumns& command);
void run(Session& session, const sql::RenameTable& command);
// Writes `rows`, if there are any, and only then makes the table known.
void create_table(Session& session, const TableName& name, const sql::Source& source, const PlanPtr& rows,
                  std::optional<SaveMode> mode);
// As Session::write, but as a table's own files, which need no access by path.
void write_files(Session& session, const PlanPtr& plan, const WriteRequest& request);
TableDefinition& stored_table(Session& session, const ast::Path& name,
                              std::string_view operation);  // Not a view.
[[noreturn]] void table_exists(const TableName& name);

// view_commands.cpp
void run(Session& session, const sql::CreateView& command);
void run(Session& session, const sql::Cache& command);
void run(Session& session, const sql::Uncache& command);
void run(Session& session, const sql::Refresh& command);
void refresh_table(Session& session, const TableName& name);  // Its listing, and the caches that read it.
void refresh_caches(Session& session);                        // Of every table that has changed.
ast::Path temp_view_path(const ast::Path& name, bool global);

// insert.cpp
void run(Session& session, const sql::Insert& command);
void run(Session& session, const sql::InsertDirectory& command);
ExprPtr stored_value(const ExprPtr& value, const Field& column, const Conf& conf);  // Cast and checked.
void refuse_overwriting_input(const PlanPtr& plan, const TableName& table, const std::string& location = {});

// engine/tables
Table run(Session& session, const sql::Update& command);
Table run(Session& session, const sql::Delete& command);
Table run(Session& session, const sql::Merge& command);
Table run(Session& session, const sql::CopyInto& command);
Table run(Session& session, const sql::DescribeHistory& command);
void run(Session& session, const sql::Vacuum& command);

// inspect_commands.cpp
Table run(Session& session, const sql::Explain& command);
Table run(Session& session, const sql::Show& command);
Table run(Session& session, const sql::Describe& command);
Table run(Session& session, const sql::Set& command);

inline ast::RelationPtr resolved(PlanPtr plan) { return ast::make_relation(ast::Resolved{std::move(plan)}); }
bool reads_files(const PlanPtr& plan, const std::function<bool(const FileTable&)>& test);

}  // namespace firedrill
