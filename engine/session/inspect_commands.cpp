// Commands that answer with rows of text.
#include <algorithm>
#include <ranges>
#include <set>

#include <nlohmann/json.hpp>

#include "engine/base/text.hpp"
#include "engine/column/builder.hpp"
#include "engine/functions/registry.hpp"
#include "engine/io/file_format.hpp"
#include "engine/session/commands.hpp"
#include "engine/types/bounded_text.hpp"
#include "engine/values/regex.hpp"

namespace firedrill {
namespace {

using TextRow = std::vector<std::optional<std::string>>;

Table text_table(const std::vector<std::string>& names, const std::vector<TextRow>& rows) {
  Table table{.rows = {.rows = std::ssize(rows)}};
  for (std::size_t index = 0; index < names.size(); ++index) {
    ColumnBuilder values(TypeKind::String);
    for (const TextRow& row : rows) values.append(row[index]);
    table.schema.push_back({names[index], TypeKind::String, names[index] == "comment"});
    table.rows.columns.push_back(values.finish());
  }
  return table;
}

// In a pattern, `*` is any text and `|` separates alternatives.
bool matches_listing_pattern(const std::string& name, const std::optional<std::string>& pattern) {
  if (!pattern) return true;
  std::string regex;
  for (const char letter : trim(*pattern)) regex += letter == '*' ? ".*" : std::string(1, letter);
  return Matcher(Regex("(?i)^(?:" + regex + ")$")).occurs_in(name);
}

Table list_tables(Session& session, const sql::Show& command) {
  const bool views = command.what == sql::Show::What::Views;
  std::vector<TextRow> rows;
  ColumnBuilder temporary(TypeKind::Boolean);
  for (const Catalog::Entry& entry : session.catalog().entries(command.within)) {
    if (!matches_listing_pattern(entry.name, command.pattern) ||
        (views && entry.type != "VIEW" && entry.type != "TEMPORARY"))
      continue;
    rows.push_back({entry.database, entry.name});
    temporary.append(entry.type == "TEMPORARY");
  }
  Table table = text_table({"namespace", views ? "viewName" : "tableName"}, rows);
  table.schema.push_back({"isTemporary", TypeKind::Boolean, false});
  table.rows.columns.push_back(temporary.finish());
  return table;
}

std::set<std::string> partition_folders(Session& session, const ast::Path& name) {
  stored_table(session, name, "SHOW PARTITIONS");
  const auto files = session.catalog().files_of(session.catalog().table_name(name));
  if (files->partition_schema.empty()) {
    fail_analysis("INVALID_PARTITION_OPERATION.PARTITION_SCHEMA_IS_EMPTY",
                  "The partition command is invalid. Table " + backquoted(name) + " is not partitioned.");
  }
  std::set<std::string> folders;
  const std::size_t begin = files->roots.front().size() + 1;
  for (const FileStatus& file : files->files)
    folders.insert(file.path.substr(begin, file.path.rfind('/') - begin));
  return folders;
}

std::set<std::string> function_names(const Catalog& catalog) {
  std::set<std::string> names;
  for (const auto& [family, spec] : builtin_functions().entries()) {
    names.emplace(spec.name);
    for (const std::string_view other : spec.aliases) names.emplace(other);
  }
  for (const auto& [name, function] : catalog.functions()) names.insert(name);
  return names;
}

TextRow described(const Field& field) {
  const auto metadata =
      field.metadata.empty() ? nlohmann::json::object() : nlohmann::json::parse(field.metadata);
  const bool has_comment = metadata.contains("comment") && metadata["comment"].is_string();
  return {field.name, metadata.value(kBoundedTextKey, field.type.simple_name()),
          has_comment ? std::optional(metadata.value("comment", "")) : std::nullopt};
}

Schema table_columns(Session& session, const ast::Path& name) {
  return schema_of(session.analyze(ast::make_relation(ast::Table{name}))->output());
}

}  // namespace

Table run(Session& session, const sql::Explain& command) {
  using enum ExplainMode;
  const ExplainMode mode = command.mode == "extended"    ? Extended
                           : command.mode == "formatted" ? Formatted
                           : command.mode == "cost"      ? Cost
                                                         : Simple;
  return text_table({"plan"}, {{session.queries().explain(session.analyze(command.relation), mode)}});
}

Table run(Session& session, const sql::Show& command) {
  const auto listing = [&](const std::string& title, const auto& names) {
    std::vector<TextRow> rows;
    for (const std::string& name : names) {
      if (matches_listing_pattern(name, command.pattern)) rows.push_back({name});
    }
    return text_table({title}, rows);
  };
  using enum sql::Show::What;
  Catalog& catalog = session.catalog();
  if (command.what == Tables || command.what == Views) return list_tables(session, command);
  if (command.what == Partitions) return listing("partition", partition_folders(session, command.within));
  if (command.what == Functions) return listing("function", function_names(catalog));
  if (command.what == Columns)
    return listing("col_name", table_columns(session, command.within) | std::views::transform(&Field::name));
  const std::string within =
      command.within.empty() ? catalog.current_database().catalog : to_lower(command.within[0]);
  std::set<std::string> names;
  for (const auto& [name, database] : catalog.metastore().databases) {
    if (command.what == Catalogs || name.catalog == within)
      names.insert(command.what == Catalogs ? name.catalog : name.database);
  }
  return listing(command.what == Catalogs ? "catalog" : "namespace", names);
}

Table run(Session& session, const sql::Describe& command) {
  const Schema columns = command.query ? schema_of(session.analyze(command.query)->output())
                                       : table_columns(session, command.table);
  std::vector<TextRow> rows;
  for (const Field& field : columns) rows.push_back(described(field));
  Catalog& catalog = session.catalog();
  const TableDefinition* table = command.query || catalog.is_temp_view(command.table)
                                     ? nullptr
                                     : catalog.metastore().find(catalog.table_name(command.table));
  if (table != nullptr && !table->partition_by.empty()) {
    rows.push_back({"# Partition Information", "", ""});
    rows.push_back({"# col_name", "data_type", "comment"});
    for (const Field& field : catalog.files_of(catalog.table_name(command.table))->partition_schema)
      rows.push_back(described(columns[find_field(columns, field.name, session.conf()).value()]));
  }
  return text_table({"col_name", "data_type", "comment"}, rows);
}

Table run(Session& session, const sql::Set& command) {
  if (command.value) session.set_conf(command.key, *command.value);
  std::vector<TextRow> rows;
  if (command.key.empty()) {
    for (const auto& [key, value] : session.conf().entries()) rows.push_back({key, value});
  } else {
    rows.push_back(
        {command.key, command.value.value_or(session.conf().find(command.key).value_or("<undefined>"))});
  }
  return text_table({"key", "value"}, rows);
}

}  // namespace firedrill
