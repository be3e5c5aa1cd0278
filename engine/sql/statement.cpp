#include "engine/sql/statement.hpp"

#include <fmt/format.h>

#include "engine/base/text.hpp"
#include "engine/sql/changes.hpp"
#include "engine/sql/definitions.hpp"
#include "engine/sql/grammar.hpp"

namespace firedrill::sql {
namespace {

InsertDirectory insert_directory(Cursor& cursor) {
  const bool has_path = cursor.is(Token::Kind::String);
  InsertDirectory insert{.path = has_path ? cursor.string() : ""};
  if (!cursor.accept("USING"))
    not_supported("INSERT OVERWRITE DIRECTORY without USING, which is Hive's form");
  insert.format = to_lower(cursor.path().back());
  if (cursor.accept("OPTIONS")) {
    for (auto& [key, value] : cursor.parenthesised_list(source_option)) insert.options[key] = value;
  }
  const auto option = insert.options.extract("path");
  if (has_path != option.empty())
    cursor.reject(0, "", "Directory path and 'path' in OPTIONS should be specified one, but not both.");
  if (option) insert.path = option.mapped();
  insert.query = query(cursor);
  return insert;
}

std::optional<Statement> insert_statement(Cursor& cursor) {
  Insert insert{.overwrite = cursor.accept("OVERWRITE")};
  if (!insert.overwrite) cursor.expect("INTO");
  if (insert.overwrite && cursor.at("LOCAL DIRECTORY")) return std::nullopt;
  if (insert.overwrite && cursor.accept("DIRECTORY")) return insert_directory(cursor);
  cursor.accept("TABLE");
  insert.table = cursor.path();
  if (cursor.accept("PARTITION")) {
    insert.partition = cursor.parenthesised_list([](Cursor& at) {
      std::string column = at.name();
      return std::pair(std::move(column), at.accept("=") ? primary(at) : nullptr);
    });
  }
  insert.by_name = cursor.accept("BY NAME");
  if (cursor.at("(") && !at_query(cursor, 1)) insert.columns = cursor.name_list();
  if (!insert.overwrite && cursor.accept("REPLACE WHERE")) insert.replace_where = expression(cursor);
  insert.query = query(cursor);
  return insert;
}

std::optional<Statement> show_statement(Cursor& cursor) {
  using enum Show::What;
  static const std::vector<std::pair<std::string_view, Show::What>> subjects{
      {"DATABASES", Databases}, {"SCHEMAS", Databases},   {"NAMESPACES", Databases},
      {"TABLES", Tables},       {"VIEWS", Views},         {"PARTITIONS", Partitions},
      {"COLUMNS", Columns},     {"FUNCTIONS", Functions}, {"CATALOGS", Catalogs}};
  const auto subject =
      std::ranges::find_if(subjects, [&](const auto& entry) { return cursor.accept(entry.first); });
  if (subject == subjects.end()) return std::nullopt;
  Show show{.what = subject->second};
  if (show.what == Partitions) show.within = cursor.path();
  while (!cursor.accept_any({"FROM", "IN"}).empty()) {
    const ast::Path outer = cursor.path();
    show.within.insert(show.within.begin(), outer.begin(), outer.end());
  }
  if (show.what == Columns && show.within.empty()) cursor.syntax_error();
  if (cursor.accept("LIKE") || cursor.is(Token::Kind::String)) show.pattern = cursor.string();
  return show;
}

std::optional<Statement> describe_statement(Cursor& cursor) {
  if (cursor.at_name(1) && cursor.accept("HISTORY")) {
    DescribeHistory history{cursor.path()};
    if (cursor.accept("LIMIT")) history.limit = whole_number(cursor);
    return history;
  }
  cursor.accept("TABLE");
  if (cursor.accept("QUERY") || at_query(cursor)) return Describe{.query = query(cursor)};
  const bool plain =
      cursor.is(Token::Kind::End, 1) || cursor.at_any({".", ";"}, 1) || cursor.at("IDENTIFIER (");
  return plain ? std::optional<Statement>(Describe{.table = cursor.path()}) : std::nullopt;
}

std::optional<Statement> explain_statement(Cursor& cursor) {
  const std::string mode = to_lower(cursor.accept_any({"EXTENDED", "FORMATTED", "COST"}));
  return at_query(cursor) ? std::optional<Statement>(Explain{mode, query(cursor)}) : std::nullopt;
}

std::string setting_word(std::string_view text) {
  text = trim(text);
  return std::string(text.size() > 1 && text.starts_with('`') && text.ends_with('`')
                         ? text.substr(1, text.size() - 2)
                         : text);
}

std::optional<Statement> set_statement(Cursor& cursor) {
  if (cursor.accept("TIME ZONE"))
    return Set{"spark.sql.session.timeZone", cursor.accept("LOCAL") ? "UTC" : cursor.string()};
  if (cursor.at_any({"VAR", "VARIABLE", "CATALOG", "- v"}) && !cursor.at_any({"=", "."}, 1))
    return std::nullopt;
  const std::string_view text = cursor.take_rest();
  const std::size_t equals = text.find('=');
  if (equals == std::string_view::npos) return Set{.key = setting_word(text)};
  return Set{setting_word(text.substr(0, equals)), setting_word(text.substr(equals + 1))};
}

std::optional<Statement> cache_statement(Cursor& cursor) {
  Cache cache{.lazy = cursor.accept("LAZY")};
  cursor.expect("TABLE");
  cache.table = cursor.path();
  if (cursor.at("OPTIONS")) return std::nullopt;
  if (cursor.accept("AS") || at_query(cursor)) cache.query = query(cursor);
  return cache;
}

// WITH may come before INSERT and MERGE too.
std::optional<Statement> query_statement(Cursor& cursor) {
  std::optional<ast::With> with = common_tables_if_any(cursor);
  const auto scoped = [&](const ast::RelationPtr& body) {
    return with ? ast::make_relation(*with, {body}) : body;
  };
  if (cursor.accept("MERGE")) {
    Merge merge = merge_statement(cursor);
    merge.source = scoped(merge.source);
    return merge;
  }
  if (!cursor.accept("INSERT")) return Query{scoped(query(cursor))};
  std::optional<Statement> statement = insert_statement(cursor);
  if (!statement) return statement;
  auto* const into_table = std::get_if<Insert>(&*statement);
  ast::RelationPtr& rows =
      into_table != nullptr ? into_table->query : std::get<InsertDirectory>(*statement).query;
  rows = scoped(rows);
  return statement;
}

std::optional<Statement> any_statement(Cursor& cursor) {
  if (cursor.accept("CREATE")) return create_statement(cursor);
  if (cursor.accept("DROP")) return drop_statement(cursor);
  if (cursor.accept("ALTER")) return alter_statement(cursor);
  if (cursor.accept("UPDATE")) return update_statement(cursor);
  if (cursor.accept("DELETE")) return delete_statement(cursor);
  if (cursor.accept("COPY")) return copy_statement(cursor);
  if (cursor.accept("VACUUM")) return vacuum_statement(cursor);
  if (cursor.accept("SHOW")) return show_statement(cursor);
  if (!cursor.accept_any({"DESCRIBE", "DESC"}).empty()) return describe_statement(cursor);
  if (cursor.accept("EXPLAIN")) return explain_statement(cursor);
  if (cursor.accept("SET")) return set_statement(cursor);
  if (cursor.accept("RESET")) return Reset{setting_word(cursor.take_rest())};
  if (cursor.accept("CACHE")) return cache_statement(cursor);
  if (cursor.accept("CLEAR CACHE")) return Uncache{};
  if (cursor.accept("UNCACHE TABLE")) {
    const bool if_exists = cursor.accept("IF EXISTS");
    return Uncache{cursor.path(), if_exists};
  }
  if (!cursor.accept_any({"REFRESH TABLE", "MSCK REPAIR TABLE", "REPAIR TABLE"}).empty())
    return Refresh{cursor.path()};
  if (cursor.accept("TRUNCATE TABLE")) {
    const Truncate truncate{cursor.path()};
    return cursor.at("PARTITION") ? std::nullopt : std::optional<Statement>(truncate);
  }
  if (cursor.accept("USE")) {
    if (cursor.at_name(1) && cursor.accept("CATALOG")) return Use{{cursor.name(), "default"}};
    if (cursor.at_name(1)) cursor.accept_any({"DATABASE", "SCHEMA", "NAMESPACE"});
    return Use{cursor.path()};
  }
  if (cursor.at_any({"ADD", "ANALYZE", "BEGIN", "CALL", "COMMENT", "DECLARE", "EXECUTE", "GRANT", "LIST",
                     "LOAD", "OPTIMIZE", "REFRESH", "REPLACE", "RESTORE", "REVOKE"})) {
    return std::nullopt;
  }
  return query_statement(cursor);
}

}  // namespace

Statement parse_statement(std::string_view text, const Conf& conf, const Parameters& parameters) {
  Cursor cursor(text, conf, parameters);
  cursor.expect_start();
  std::optional<Statement> statement = any_statement(cursor);
  if (!statement) {
    if (!cursor.is(Token::Kind::End)) cursor.advance();
    not_supported(fmt::format("the SQL statement \"{} ...\"", cursor.text_since(0)));
  }
  cursor.expect_end();
  return std::move(*statement);
}

}  // namespace firedrill::sql
