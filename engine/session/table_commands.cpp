// Commands that make, change and remove tables and databases.
#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "engine/base/text.hpp"
#include "engine/session/commands.hpp"
#include "engine/tables/changes.hpp"

namespace firedrill {
namespace {

// It becomes the name of a folder.
void check_stored_name(const std::string& name) {
  if (!name.empty() && backquoted_if_needed("_" + name) == "_" + name) return;
  fail_analysis("INVALID_SCHEMA_OR_RELATION_NAME",
                fmt::format("{} is not a valid name for tables/schemas. Valid names only contain alphabet "
                            "characters, numbers and _.",
                            backquoted(name)));
}

void check_distinct_columns(const Schema& schema, const Conf& conf) {
  std::set<std::string> seen;
  for (const Field& field : schema) {
    if (seen.insert(conf.case_sensitive() ? field.name : to_lower(field.name)).second) continue;
    fail_analysis(
        "COLUMN_ALREADY_EXISTS",
        fmt::format("The column {} already exists. Choose another name or rename the existing column.",
                    backquoted(to_lower(field.name))));
  }
}

// Files promise nothing about NULLs, and hold the partition columns last.
Schema stored_schema(Schema schema, const TableName& name, const std::vector<std::string>& partition_by,
                     const Conf& conf) {
  check_distinct_columns(schema, conf);
  for (const std::string& column : partition_by) {
    const auto field =
        std::ranges::find_if(schema, [&](const Field& each) { return conf.same_name(each.name, column); });
    if (field == schema.end()) {
      fail_analysis(
          "COLUMN_NOT_DEFINED_IN_TABLE",
          fmt::format("partition column {} is not defined in table {}.", backquoted(column), name.quoted()));
    }
    std::rotate(field, field + 1, schema.end());
  }
  return DataType::struct_of(std::move(schema)).as_nullable().fields();
}

std::string free_location(Session& session, const TableName& name) {
  std::string location = session.catalog().location_of(name.within) + "/" + name.table;
  const FileSystem& files = *session.runtime().files;
  const TableDefinition* replaced = session.catalog().metastore().find(name);
  if ((replaced == nullptr || replaced->location != location) && files.status(location) &&
      !files.list(location).empty()) {
    fail(ErrorClass::Runtime, "LOCATION_ALREADY_EXISTS",
         fmt::format("Cannot name the managed table as {}, as its associated location '{}' already exists. "
                     "Please pick a "
                     "different table name, or remove the existing location first.",
                     name.quoted(), location));
  }
  return location;
}

std::string format_of(Session& session, const sql::Source& source) {
  return source.format.empty() ? to_lower(session.conf().text("spark.sql.sources.default")) : source.format;
}

void check_replaceable(Session& session, const TableName& name, const sql::Source& source) {
  const TableDefinition* existing = session.catalog().metastore().find(name);
  if (format_of(session, source) == tables::kLastingFormat &&
      (existing == nullptr || existing->format == tables::kLastingFormat))
    return;
  fail_analysis(
      "UNSUPPORTED_FEATURE.TABLE_OPERATION",
      fmt::format("The feature is not supported: Table {} does not support REPLACE TABLE.", name.quoted()));
}

void remove_table(Session& session, const TableName& name) {
  session.catalog().check_access(name, Access::Write);
  session.queries().uncache_if([&](const PlanPtr& plan) {
    return reads_files(plan, [&](const FileTable& files) { return files.name == name.text(); });
  });
  const auto entry = session.catalog().database(name.within).tables.extract(name.table);
  if (entry.mapped().managed && !entry.mapped().view)
    session.runtime().files->remove(entry.mapped().location);
  session.catalog().refresh(name);
}

void drop_database(Session& session, const sql::Drop& command) {
  Catalog& catalog = session.catalog();
  const DatabaseName name = catalog.database_name(command.name);
  if (command.if_exists && catalog.metastore().find(name) == nullptr) return;
  const Database& database = catalog.database(name);
  if (name == DatabaseName{}) {
    fail_analysis("UNSUPPORTED_FEATURE.DROP_DATABASE",
                  "The feature is not supported: Drop the default database `default`.");
  }
  if (!database.tables.empty() && !command.cascade) {
    fail_analysis(
        "SCHEMA_NOT_EMPTY",
        fmt::format(
            "Cannot drop a schema {} because it contains objects.\nUse DROP SCHEMA ... CASCADE to drop the "
            "schema and all its objects.",
            backquoted(name.database)));
  }
  while (!database.tables.empty()) remove_table(session, {name, database.tables.begin()->first});
  catalog.metastore().databases.erase(name);
}

}  // namespace

void table_exists(const TableName& name) {
  fail_analysis(
      "TABLE_OR_VIEW_ALREADY_EXISTS",
      fmt::format(
          "Cannot create table or view {} because it already exists.\nChoose a different name, drop or "
          "replace the existing object, or add the IF NOT EXISTS clause to tolerate pre-existing objects.",
          name.quoted()));
}

TableDefinition& stored_table(Session& session, const ast::Path& name, std::string_view operation) {
  if (session.catalog().is_temp_view(name) || session.catalog().table(name).view) {
    fail_analysis("EXPECT_TABLE_NOT_VIEW.NO_ALTERNATIVE",
                  fmt::format("'{}' expects a table but {} is a view.", operation, backquoted(name)));
  }
  return session.catalog().table(name);
}

void create_table(Session& session, const TableName& name, const sql::Source& source, const PlanPtr& rows,
                  std::optional<SaveMode> mode) {
  check_stored_name(name.table);
  if (format_of(session, source) == tables::kLastingFormat)
    return tables::create(session, name, source, rows, mode);
  session.catalog().database_to_create_in(name);
  TableDefinition table{.format = format_of(session, source),
                        .options = source.options,
                        .schema = rows ? schema_of(rows->output()) : source.schema,
                        .partition_by = source.partition_by,
                        .managed = !source.options.contains("path"),
                        .comment = source.comment};
  table.location =
      table.managed ? free_location(session, name) : session.runtime().files->qualify(table.options["path"]);
  table.options.erase("path");
  if (!table.managed) session.catalog().check_write(table.location);
  session.catalog().check_plain_files(table.location);
  if (!table.schema) {
    const auto files = open_table({table.format, {table.location}, table.options}, session.runtime());
    table.schema = files->schema();
    for (const Field& column : files->partition_schema) table.partition_by.push_back(column.name);
  }
  table.schema = stored_schema(*table.schema, name, table.partition_by, session.conf());
  if (rows) {
    write_files(session, rows,
                {table.format, table.location,
                 table.managed ? SaveMode::Overwrite : mode.value_or(SaveMode::ErrorIfExists), table.options,
                 table.partition_by});
  } else {
    // Refuses a format or an option now, and not at the first use.
    open_table({table.format, {table.location}, table.options, table.schema, name.text(), table.partition_by},
               session.runtime());
  }
  Database& database = session.catalog().database(name.within);
  if (const auto old = database.tables.find(name.table);
      old != database.tables.end() && old->second.location != table.location) {
    remove_table(session, name);
  }
  database.tables[name.table] = std::move(table);
  refresh_table(session, name);
}

void run(Session& session, const sql::CreateTable& command) {
  if (const auto path = session.catalog().lasting_path(command.name)) {
    if (command.if_not_exists && session.catalog().lasting().exists(*path)) return;
    return tables::create_at(session, {*path}, command.source,
                             command.query ? session.analyze(command.query) : nullptr);
  }
  const TableName name = session.catalog().table_name(command.name);
  session.catalog().check_access(name, Access::Write);
  if (command.source.replaces) {
    check_replaceable(session, name, command.source);
  } else if (session.catalog().metastore().find(name) != nullptr) {
    return command.if_not_exists ? void() : table_exists(name);
  }
  sql::Source source = command.source;
  if (!command.like.empty())
    source.schema = schema_of(session.analyze(ast::make_relation(ast::Table{command.like}))->output());
  if (!command.like.empty() && !session.catalog().is_temp_view(command.like)) {
    source.partition_by = session.catalog().table(command.like).partition_by;
    if (source.format.empty()) source.format = session.catalog().table(command.like).format;
  }
  create_table(session, name, source, command.query ? session.analyze(command.query) : nullptr, std::nullopt);
}

void run(Session& session, const sql::CreateDatabase& command) {
  const DatabaseName name = session.catalog().database_name(command.name);
  check_stored_name(name.database);
  session.catalog().metastore().grants.check_name(session.catalog().principal, {name.catalog, name.database},
                                                  Access::Write);
  const Database database{
      .location = command.location.empty() ? "" : session.runtime().files->qualify(command.location),
      .comment = command.comment};
  if (session.catalog().metastore().databases.emplace(name, database).second || command.if_not_exists) return;
  fail_analysis(
      "SCHEMA_ALREADY_EXISTS",
      fmt::format(
          "Cannot create schema {} because it already exists.\nChoose a different name, drop the existing "
          "schema, or add the IF NOT EXISTS clause to tolerate pre-existing schema.",
          backquoted(name.database)));
}

void run(Session& session, const sql::Drop& command) {
  if (command.kind == sql::Drop::Kind::Database) return drop_database(session, command);
  if (session.drop_temp_view(command.name)) return;
  Catalog& catalog = session.catalog();
  const TableName name = catalog.table_name(command.name);
  if (!catalog.exists(command.name)) return command.if_exists ? void() : table_not_found(name.path());
  const bool is_view = catalog.table(command.name).view.has_value();
  if (is_view != (command.kind == sql::Drop::Kind::View)) {
    fail_analysis("WRONG_COMMAND_FOR_OBJECT_TYPE", fmt::format("{0} is a {1}. Use DROP {1} instead.",
                                                               name.text(), is_view ? "VIEW" : "TABLE"));
  }
  remove_table(session, name);
}

void run(Session& session, const sql::Truncate& command) {
  if (const auto target = tables::find_target(session, command.table))
    return tables::truncate(session, *target);
  const TableDefinition& table = stored_table(session, command.table, "TRUNCATE TABLE");
  const TableName name = session.catalog().table_name(command.table);
  if (!table.managed)
    fail_analysis(
        "", fmt::format("Operation not allowed: TRUNCATE TABLE on external tables: {}.", name.quoted()));
  if (!table.schema) not_supported("TRUNCATE TABLE on a table whose columns are inferred from its files");
  session.runtime().files->remove(table.location);
  refresh_table(session, name);
}

void run(Session& session, const sql::AddColumns& command) {
  if (const auto target = tables::find_target(session, command.table))
    return tables::add_columns(session, *target, command.columns);
  TableDefinition& table = stored_table(session, command.table, "ALTER TABLE ... ADD COLUMNS");
  const TableName name = session.catalog().table_name(command.table);
  Schema schema = session.catalog().files_of(name)->schema();
  schema.insert(schema.end(), command.columns.begin(), command.columns.end());
  table.schema = stored_schema(std::move(schema), name, table.partition_by, session.conf());
  refresh_table(session, name);
}

void run(Session& session, const sql::RenameTable& command) {
  Catalog& catalog = session.catalog();
  if (catalog.is_temp_view(command.from)) {
    if (catalog.is_temp_view(command.to)) table_exists(catalog.table_name(command.to));
    return catalog.add_temp_view(command.to, *catalog.remove_temp_view(command.from), false);
  }
  TableDefinition table = catalog.table(command.from);
  const TableName from = catalog.table_name(command.from);
  const TableName to{from.within, to_lower(command.to.back())};
  if (catalog.metastore().find(to) != nullptr) table_exists(to);
  check_stored_name(to.table);
  catalog.check_access(from, Access::Write);
  catalog.check_access(to, Access::Write);
  if (table.format == tables::kLastingFormat)
    catalog.table(command.from).managed = false;  // Its folder stays.
  if (table.managed && !table.view && table.format != tables::kLastingFormat) {
    FileSystem& files = *session.runtime().files;
    const std::string location = free_location(session, to);
    for (const FileStatus& file : catalog.files_of(from)->files) {
      if (auto content = files.open(file.path))
        files.put(location + file.path.substr(table.location.size()), *content);
    }
    table.location = location;
  }
  remove_table(session, from);
  catalog.database(to.within).tables[to.table] = std::move(table);
  catalog.refresh(to);
}

}  // namespace firedrill
