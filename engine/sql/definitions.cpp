#include "engine/sql/definitions.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/base/text.hpp"
#include "engine/sql/grammar.hpp"

namespace firedrill::sql {
namespace {

// A name from the column list, or a further column with its type.
void partition_column(Cursor& cursor, Source& source) {
  if (cursor.at("(", 1)) not_supported("partition transforms");
  if (cursor.at_any({",", ")"}, 1)) return source.partition_by.push_back(cursor.name());
  if (!source.schema) source.schema.emplace();
  source.partition_by.push_back(source.schema->emplace_back(column_definition(cursor)).name);
}

void source_clauses(Cursor& cursor, Source& source) {
  while (true) {
    if (!cursor.accept_any({"USING", "STORED AS"}).empty()) {
      source.format = to_lower(cursor.path().back());
    } else if (cursor.accept("OPTIONS")) {
      for (auto& [key, value] : cursor.parenthesised_list(source_option)) source.options[key] = value;
    } else if (cursor.accept("PARTITIONED BY (")) {
      do {
        partition_column(cursor, source);
      } while (cursor.accept(","));
      cursor.expect(")");
    } else if (cursor.accept("LOCATION")) {
      source.options["path"] = cursor.string();
    } else if (cursor.accept("COMMENT")) {
      source.comment = cursor.string();
    } else if (cursor.accept("TBLPROPERTIES")) {
      cursor.parenthesised_list(source_option);  // They change no answer.
    } else if (const auto clause = cursor.accept_any({"CLUSTERED BY", "CLUSTER BY", "ROW FORMAT"});
               !clause.empty()) {
      not_supported(fmt::format("{} in CREATE TABLE", clause));
    } else {
      return;
    }
  }
}

CreateTable create_table(Cursor& cursor) {
  CreateTable table{.if_not_exists = cursor.accept("IF NOT EXISTS")};
  table.name = cursor.path();
  if (cursor.accept("LIKE")) table.like = cursor.path();
  if (cursor.at("(") && !at_query(cursor, 1))
    table.source.schema = cursor.parenthesised_list(column_definition);
  source_clauses(cursor, table.source);
  if (cursor.accept("AS") || at_query(cursor)) {
    if (table.source.schema) {
      cursor.reject(
          0, "",
          "Operation not allowed: Schema may not be specified in a Create Table As Select (CTAS) statement.");
    }
    table.query = query(cursor);
  }
  return table;
}

CreateView create_view(Cursor& cursor, CreateView view) {
  view.if_not_exists = cursor.accept("IF NOT EXISTS");
  view.name = cursor.path();
  if (cursor.at("(") && cursor.at("USING", cursor.past_parentheses(0))) {
    view.source.schema = cursor.parenthesised_list(column_definition);
  } else if (cursor.at("(")) {
    view.columns = cursor.parenthesised_list([](Cursor& at) {
      std::string name = at.name();
      if (at.accept("COMMENT")) at.string();
      return name;
    });
  }
  source_clauses(cursor, view.source);
  if (view.source.format.empty() || view.scope == CreateView::Scope::Lasting) {
    cursor.expect("AS");
    view.query = query(cursor);
  }
  return view;
}

CreateDatabase create_database(Cursor& cursor) {
  CreateDatabase database{.if_not_exists = cursor.accept("IF NOT EXISTS")};
  database.name = cursor.path();
  Source clauses;
  source_clauses(cursor, clauses);
  if (!cursor.accept_any({"WITH DBPROPERTIES", "WITH PROPERTIES"}).empty())
    cursor.parenthesised_list(source_option);
  database.location = clauses.options["path"];
  database.comment = clauses.comment;
  return database;
}

}  // namespace

std::pair<std::string, std::string> source_option(Cursor& cursor) {
  const std::string key =
      cursor.at_name() ? fmt::format("{}", fmt::join(cursor.path(), ".")) : cursor.string();
  cursor.accept("=");
  const bool bare = cursor.is(Token::Kind::Number) || cursor.at_any({"TRUE", "FALSE"});
  return {to_lower(key), bare ? to_lower(cursor.advance().text) : cursor.string()};
}

std::optional<Statement> create_statement(Cursor& cursor) {
  using enum CreateView::Scope;
  if (!cursor.accept_any({"DATABASE", "SCHEMA", "NAMESPACE"}).empty()) return create_database(cursor);
  if (!cursor.accept_any({"TABLE", "EXTERNAL TABLE"}).empty()) return create_table(cursor);
  if (cursor.accept("CATALOG")) {
    CreateDatabase catalog = create_database(cursor);
    catalog.name.emplace_back("default");
    return catalog;
  }
  CreateView view{.replace = cursor.accept("OR REPLACE")};
  const bool global = cursor.accept("GLOBAL");
  if (!cursor.accept_any({"TEMPORARY", "TEMP"}).empty()) view.scope = global ? Global : Temporary;
  if (cursor.accept("VIEW")) return create_view(cursor, std::move(view));
  if (view.replace && cursor.accept("TABLE")) {
    CreateTable table = create_table(cursor);
    table.source.replaces = true;
    return table;
  }
  if (!cursor.at_any({"FUNCTION", "TABLE", "INDEX", "PROCEDURE", "MATERIALIZED", "STREAMING"}))
    cursor.syntax_error();
  return std::nullopt;
}

std::optional<Statement> drop_statement(Cursor& cursor) {
  using enum Drop::Kind;
  const std::string_view kind = cursor.accept_any({"TABLE", "VIEW", "DATABASE", "SCHEMA", "NAMESPACE"});
  if (kind.empty()) return std::nullopt;
  Drop drop{.kind = kind == "TABLE"  ? Table
                    : kind == "VIEW" ? View
                                     : Database,
            .if_exists = cursor.accept("IF EXISTS")};
  drop.name = cursor.path();
  drop.cascade = cursor.accept_any({"CASCADE", "RESTRICT", "PURGE"}) == "CASCADE";
  return drop;
}

std::optional<Statement> alter_statement(Cursor& cursor) {
  if (cursor.accept_any({"TABLE", "VIEW"}).empty()) return std::nullopt;
  const ast::Path table = cursor.path();
  if (cursor.accept("RENAME TO")) return RenameTable{table, cursor.path()};
  if (cursor.accept_any({"ADD COLUMNS", "ADD COLUMN"}).empty()) return std::nullopt;
  return AddColumns{
      table, cursor.at("(") ? cursor.parenthesised_list(column_definition) : cursor.list(column_definition)};
}

}  // namespace firedrill::sql
