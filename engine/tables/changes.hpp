#pragma once

#include "engine/sql/statement.hpp"
#include "engine/tables/transaction.hpp"

// What the statements on lasting tables share.
namespace firedrill::tables {

// writes.cpp
// A DataFrame's write. Columns go by name. `replace_where` may be null; it then comes from the options.
void write(Session& session, const Target& target, const PlanPtr& rows, const WriteRequest& request,
           ast::ExpressionPtr replace_where = nullptr);
// Makes the table and its name. With no rows it is empty, or else the one that is in its location already.
// `mode` is that of saveAsTable; SQL has none.
void create(Session& session, const TableName& name, const sql::Source& source, const PlanPtr& rows,
            std::optional<SaveMode> mode);
void create_at(Session& session, const Target& target, const sql::Source& source, const PlanPtr& rows);
void truncate(Session& session, const Target& target);
void add_columns(Session& session, const Target& target, const Schema& columns);

// shapes.cpp
Shape new_shape(const Schema& schema, const std::vector<std::string>& partition_by, const Conf& conf);
Shape with_columns_of(Shape shape, const Schema& more, const Conf& conf);  // Adds those that it lacks.
bool merges_schemas(const Options& options, const Conf& conf);
// Refuses columns that the table lacks, and, if `exact_types`, types that might not fit its own.
void enforce_shape(const Shape& shape, const Schema& given, bool exact_types, const Conf& conf);
Exprs values_by_name(const Shape& shape, const Exprs& given, const Conf& conf);  // NULL where none is given.

// row_changes.cpp
PlanPtr current_rows(Session& session, const PlanPtr& plan);  // Checked, and over the latest listings.
PlanPtr named_relation(Transaction& transaction, const ast::Path& table, const std::string& alias);
ExprPtr resolve(Session& session, const ast::ExpressionPtr& expression, const PlanPtr& input);
ExprPtr resolve_condition(Session& session, const ast::ExpressionPtr& condition,
                          const PlanPtr& input);  // Or null.
// For each column of the table, its new value or null. Values are resolved over `input`.
Exprs assigned_values(Transaction& transaction, const PlanPtr& table,
                      const std::vector<sql::Assignment>& assignments, const PlanPtr& input);
PlanPtr with_extra(const PlanPtr& plan, const Exprs& aliases);
// Those of the files whose input_file_name() is in the column.
std::vector<std::size_t> files_named(Transaction& transaction, std::span<const std::size_t> files,
                                     const Column& names);
void delete_where(Transaction& transaction, const ExprPtr& condition);  // Null for all rows.
Table row_counts(const std::vector<std::pair<std::string, std::int64_t>>& counts);

}  // namespace firedrill::tables
