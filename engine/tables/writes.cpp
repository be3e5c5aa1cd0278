// Appends, overwrites and the making of lasting tables.
#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/base/text.hpp"
#include "engine/expr/build.hpp"
#include "engine/session/commands.hpp"
#include "engine/tables/changes.hpp"

namespace firedrill::tables {
namespace {

Schema nullable_schema(const PlanPtr& rows) {
  return DataType::struct_of(schema_of(rows->output())).as_nullable().fields();
}

void write_by_name(Transaction& transaction, const PlanPtr& rows, const ExprPtr& bounds = nullptr) {
  const Conf& conf = transaction.session().conf();
  const Exprs values = values_by_name(transaction.shape(), rows->output(), conf);
  ExprPtr fate = fate_literal(Fate::Inserted);
  if (bounds) {
    std::map<ColumnId, ExprPtr> new_row;
    for (std::size_t at = 0; at < values.size(); ++at)
      new_row[id_of(transaction.relation().columns[at])] = values[at];
    fate = call("when", {substitute(bounds, new_row), fate, fate_literal(Fate::OutOfBounds)}, conf);
  }
  transaction.write(rows, values, fate);
}

void settle_shape(Transaction& transaction, const Schema& given, const WriteRequest& request,
                  bool replaces_all) {
  const Conf& conf = transaction.session().conf();
  const bool new_schema =
      request.mode == SaveMode::Overwrite && OptionReader(request.options).flag("overwriteSchema", false);
  if (new_schema && !replaces_all) {
    fail_analysis("DELTA_OVERWRITE_SCHEMA_WITH_DYNAMIC_PARTITION_OVERWRITE",
                  "'overwriteSchema' cannot be used when only a part of the table is overwritten.");
  }
  if (new_schema || transaction.shape().schema.empty())
    return transaction.reshape(new_shape(given, request.partition_by, conf));
  const std::vector<std::string>& partitions = transaction.shape().partition_by;
  if (!request.partition_by.empty() &&
      !std::ranges::equal(request.partition_by, partitions, equals_ignoring_case)) {
    fail_analysis("DELTA_METADATA_MISMATCH",
                  fmt::format("Partition columns do not match those of the table.\nGiven: [{}]\nTable: [{}]",
                              fmt::join(request.partition_by, ", "), fmt::join(partitions, ", ")));
  }
  if (merges_schemas(request.options, conf))
    transaction.reshape(with_columns_of(transaction.shape(), given, conf));
  enforce_shape(transaction.shape(), given, true, conf);
}

bool overwrites_dynamically(const WriteRequest& request, const Conf& conf) {
  const std::string mode =
      OptionReader(request.options)
          .text("partitionOverwriteMode", conf.text("spark.sql.sources.partitionOverwriteMode"));
  return equals_ignoring_case(mode, "dynamic");
}

// False if the mode says that there is nothing to do.
bool write_and_commit(Transaction& transaction, const PlanPtr& given, const WriteRequest& request,
                      ast::ExpressionPtr replace_where) {
  Session& session = transaction.session();
  if (transaction.table_exists() && request.mode == SaveMode::ErrorIfExists) {
    fail_analysis("DELTA_PATH_EXISTS",
                  fmt::format("Cannot write to already existent path {} without setting the mode to "
                              "\"overwrite\" or \"append\".",
                              transaction.target().root));
  }
  if ((transaction.table_exists() && request.mode == SaveMode::Ignore) || transaction.is_repeat())
    return false;
  const PlanPtr rows = current_rows(session, given);
  const bool overwrites = request.mode == SaveMode::Overwrite;
  if (const auto text = OptionReader(request.options).find("replaceWhere"); text && overwrites)
    replace_where = sql::parse_expression(*text);
  const bool dynamic = overwrites && !replace_where && overwrites_dynamically(request, session.conf()) &&
                       !(transaction.shape().partition_by.empty() && request.partition_by.empty());
  settle_shape(transaction, nullable_schema(rows), request, !replace_where && !dynamic);

  const ExprPtr bounds =
      replace_where ? resolve_condition(session, replace_where, make_plan(transaction.relation())) : nullptr;
  write_by_name(transaction, rows, bounds);
  if (dynamic) {
    transaction.remove_partitions_written();
  } else if (overwrites) {
    delete_where(transaction, bounds);
  }
  transaction.commit();
  return true;
}

void define(Transaction& transaction, const sql::Source& source, const PlanPtr& rows) {
  const Shape shape = new_shape(rows ? nullable_schema(rows) : source.schema.value_or(Schema{}),
                                source.partition_by, transaction.session().conf());
  if (transaction.table_exists() && !source.replaces) {
    const auto columns = [](const Shape& of) {
      return to_lower(DataType::struct_of(of.schema).simple_name());
    };
    if (!rows && (!source.schema || columns(shape) == columns(transaction.shape()))) return;
    fail_analysis(rows ? "DELTA_CREATE_TABLE_WITH_NON_EMPTY_LOCATION" : "DELTA_CREATE_TABLE_SCHEME_MISMATCH",
                  fmt::format("There is a table at {} already, with the schema {}.",
                              transaction.target().root, columns(transaction.shape())));
  }
  delete_where(transaction, nullptr);
  transaction.reshape(shape);
  if (rows) write_by_name(transaction, current_rows(transaction.session(), rows));
  transaction.commit();
}

// A renamed table keeps its folder, so the one that goes with a name may be taken.
std::string managed_location(Session& session, const TableName& name) {
  const auto& tables = session.catalog().database(name.within).tables;
  if (const auto own = tables.find(name.table); own != tables.end()) return own->second.location;
  std::string location = session.catalog().location_of(name.within) + "/" + name.table;
  while (std::ranges::contains(tables | std::views::values, location, &TableDefinition::location))
    location += "-new";
  return location;
}

}  // namespace

void write(Session& session, const Target& target, const PlanPtr& rows, const WriteRequest& request,
           ast::ExpressionPtr replace_where) {
  Transaction transaction(session, target, "WRITE", request.options);
  if (write_and_commit(transaction, rows, request, std::move(replace_where))) transaction.refresh_readers();
}

void create_at(Session& session, const Target& target, const sql::Source& source, const PlanPtr& rows) {
  Transaction transaction(session, target, source.replaces ? "CREATE OR REPLACE TABLE" : "CREATE TABLE",
                          source.options);
  define(transaction, source, rows);
  transaction.refresh_readers();
}

void create(Session& session, const TableName& name, const sql::Source& source, const PlanPtr& rows,
            std::optional<SaveMode> mode) {
  session.catalog().database_to_create_in(name);
  const std::optional<std::string> path = OptionReader(source.options).find("path");
  const Target target{path ? session.runtime().files->qualify(*path) : managed_location(session, name), name};
  if (path) session.catalog().check_write(target.root);
  const TableDefinition* before = session.catalog().metastore().find(name);
  const bool managed = before != nullptr && before->location == target.root ? before->managed : !path;

  Transaction transaction(session, target, source.replaces ? "CREATE OR REPLACE TABLE" : "CREATE TABLE",
                          source.options);
  if (path && !rows && !source.schema && !transaction.table_exists()) not_a_lasting_table(target.root);
  if (mode) {
    write_and_commit(transaction, rows,
                     {.mode = *mode, .options = source.options, .partition_by = source.partition_by},
                     nullptr);
  } else {
    define(transaction, source, rows);
  }
  session.catalog().database_to_create_in(name).tables[name.table] = {.format = std::string(kLastingFormat),
                                                                      .location = target.root,
                                                                      .managed = managed,
                                                                      .comment = source.comment};
  transaction.refresh_readers();
}

void truncate(Session& session, const Target& target) {
  Transaction transaction(session, target, "TRUNCATE");
  if (!transaction.table_exists()) not_a_lasting_table(target.root);
  delete_where(transaction, nullptr);
  transaction.commit();
  transaction.refresh_readers();
}

void add_columns(Session& session, const Target& target, const Schema& columns) {
  Transaction transaction(session, target, "ADD COLUMNS");
  if (!transaction.table_exists()) not_a_lasting_table(target.root);
  Schema all = transaction.shape().schema;
  all.append_range(columns);
  transaction.reshape(with_columns_of(transaction.shape(), all, session.conf()));
  transaction.commit();
  transaction.refresh_readers();
}

}  // namespace firedrill::tables
