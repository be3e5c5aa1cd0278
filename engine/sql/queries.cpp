// SELECT, set operations, and the clauses around them.
#include <algorithm>
#include <ranges>

#include <fmt/format.h>

#include "engine/base/text.hpp"
#include "engine/sql/grammar.hpp"

namespace firedrill::sql {
namespace {

using ast::make_relation;
using ast::RelationPtr;

bool at_set_operator(const Cursor& cursor, std::size_t ahead) {
  return cursor.at_any({"UNION", "INTERSECT", "EXCEPT", "MINUS"}, ahead);
}

std::vector<ast::Hint> hints(Cursor& cursor) {
  std::vector<ast::Hint> all;
  while (cursor.accept("/*+")) {
    do {
      ast::Hint& hint = all.emplace_back(to_upper(cursor.name()));
      if (cursor.at("(")) hint.parameters = call_arguments(cursor);
      cursor.accept(",");
    } while (!cursor.accept("*/"));
  }
  return all;
}

// These apply to the result. The others name tables of the FROM clause.
bool is_partitioning(const ast::Hint& hint) {
  return hint.name.starts_with("REPARTITION") || hint.name == "COALESCE" || hint.name == "REBALANCE";
}

RelationPtr with_hints(RelationPtr input, const std::vector<ast::Hint>& all, bool partitioning) {
  for (const ast::Hint& hint : std::views::reverse(all)) {
    if (is_partitioning(hint) == partitioning) input = make_relation(hint, {input});
  }
  return input;
}

void skip_window_clause(Cursor& cursor) {
  if (!cursor.accept("WINDOW")) return;
  cursor.list([](Cursor& at) {
    at.name();
    at.expect("AS");
    return window_specification(at);
  });
}

// `source` is a FROM clause that came first.
RelationPtr select(Cursor& cursor, RelationPtr source) {
  const auto outer_windows = std::exchange(cursor.windows, find_named_windows(cursor));
  cursor.expect("SELECT");
  const std::vector<ast::Hint> hinted = hints(cursor);
  const bool distinct = cursor.accept_any({"DISTINCT", "ALL"}) == "DISTINCT";
  ast::Expressions items = cursor.list(named_expression);
  if (!source) source = cursor.accept("FROM") ? from_clause(cursor) : make_relation(ast::OneRow{});
  RelationPtr result = with_hints(source, hinted, false);
  if (cursor.accept("WHERE")) result = make_relation(ast::Filter{expression(cursor)}, {result});
  if (cursor.accept("GROUP BY")) {
    ast::Aggregate aggregate = group_by(cursor);
    aggregate.items = std::move(items);
    result = make_relation(std::move(aggregate), {result});
  } else {
    result = make_relation(ast::Project{std::move(items)}, {result});
  }
  if (cursor.accept("HAVING")) result = make_relation(ast::Having{expression(cursor)}, {result});
  skip_window_clause(cursor);
  if (distinct) result = make_relation(ast::Distinct{}, {result});
  // ORDER BY may use this SELECT's windows.
  if (!cursor.at_any({"ORDER BY", "SORT BY"})) cursor.windows = outer_windows;
  return with_hints(result, hinted, true);
}

RelationPtr query_primary(Cursor& cursor) {
  if (cursor.at("(")) return cursor.parenthesised(query);
  if (cursor.accept("VALUES")) return inline_table(cursor);
  if (cursor.accept("TABLE")) return make_relation(ast::Table{cursor.path()});
  if (cursor.accept("FROM")) {
    RelationPtr source = from_clause(cursor);
    return cursor.at("SELECT") ? select(cursor, source) : source;
  }
  if (!cursor.at("SELECT")) cursor.syntax_error();
  return select(cursor, nullptr);
}

// INTERSECT binds more tightly than the others.
RelationPtr set_operations(Cursor& cursor, bool intersections) {
  const auto operand = [&] { return intersections ? query_primary(cursor) : set_operations(cursor, true); };
  RelationPtr left = operand();
  while (at_set_operator(cursor, 0) && cursor.at("INTERSECT") == intersections) {
    using enum ast::SetOperation::Kind;
    cursor.count_set_operation();
    ast::SetOperation operation{.kind = intersections ? Intersect : cursor.at("UNION") ? Union : Except};
    cursor.advance();
    operation.all = cursor.accept_any({"ALL", "DISTINCT"}) == "ALL";
    left = make_relation(operation, {left, operand()});
  }
  return left;
}

ast::Sort sort_clause(Cursor& cursor, bool global) {
  if (!cursor.at_any({"ALL ,", "ALL ."}) && cursor.accept("ALL")) {
    return {.keys = {ast::make_expression(sort_direction(cursor))}, .global = global, .by_all = true};
  }
  ast::Expressions keys = cursor.list(sort_item);
  for (ast::ExpressionPtr& key : keys)
    key = ast::make_expression(key->node, {ordinal_if_integer(key->children[0])});
  return {.keys = std::move(keys), .global = global};
}

RelationPtr organised(Cursor& cursor, RelationPtr input) {
  const auto add = [&](ast::Relation::Node node) { input = make_relation(std::move(node), {input}); };
  if (cursor.accept("ORDER BY")) add(sort_clause(cursor, true));
  if (const auto clause = cursor.accept_any({"CLUSTER BY", "DISTRIBUTE BY"}); !clause.empty()) {
    ast::Expressions keys = cursor.list(expression);
    add(ast::Repartition{.kind = Repartition::Kind::Shuffle, .keys = keys});
    for (ast::ExpressionPtr& key : keys) key = ast::make_expression(SortKey{}, {key});
    if (clause == "CLUSTER BY") add(ast::Sort{.keys = keys, .global = false});
  }
  if (cursor.accept("SORT BY")) add(sort_clause(cursor, false));
  skip_window_clause(cursor);
  const ast::ExpressionPtr limit =
      !cursor.accept("LIMIT ALL") && cursor.accept("LIMIT") ? expression(cursor) : nullptr;
  if (cursor.accept("OFFSET")) add(ast::Offset{expression(cursor)});
  if (limit) add(ast::Limit{limit});
  if (cursor.at("|>")) not_supported("SQL pipe syntax (|>)");
  return input;
}

}  // namespace

bool at_query(const Cursor& cursor, std::size_t ahead) {
  if (!cursor.at("(", ahead)) {
    return cursor.at_any({"SELECT", "WITH", "VALUES", "TABLE", "FROM"}, ahead) &&
           !cursor.at_any({",", ")", ".", "=", "IS"}, ahead + 1);
  }
  const std::size_t after = cursor.past_parentheses(ahead);
  return at_query(cursor, ahead + 1) &&
         (at_set_operator(cursor, after) || cursor.at_any({")", ";", "ORDER BY", "LIMIT"}, after) ||
          cursor.is(Token::Kind::End, after));
}

bool at_clause(const Cursor& cursor) {
  if (cursor.at_any({",", ")", "FROM"}, 1) || cursor.is(Token::Kind::End, 1))
    return at_set_operator(cursor, 0);
  return at_set_operator(cursor, 0) ||
         cursor.at_any({"FROM", "WHERE", "GROUP BY", "HAVING", "WINDOW", "ORDER BY", "SORT BY", "CLUSTER BY",
                        "DISTRIBUTE BY", "LIMIT", "OFFSET", "LATERAL VIEW", "FOR", "SELECT"});
}

std::optional<ast::With> common_tables_if_any(Cursor& cursor) {
  if (!cursor.accept("WITH")) return std::nullopt;
  if (cursor.at("RECURSIVE") && !cursor.at_any({"AS", "("}, 1)) not_supported("WITH RECURSIVE");
  ast::With with;
  do {
    const Cursor::Mark start = cursor.mark();
    std::string name = cursor.name();
    if (std::ranges::any_of(with.definitions,
                            [&](const auto& other) { return cursor.conf().same_name(other.first, name); })) {
      cursor.reject(start, "DUPLICATED_CTE_NAMES",
                    fmt::format("CTE definition can't have duplicate names: {}.", backquoted(name)));
    }
    ast::Rename rename;
    if (cursor.at("(") && !at_query(cursor, 1)) rename.columns = cursor.name_list();
    cursor.accept("AS");
    RelationPtr body = cursor.parenthesised(query);
    with.definitions.emplace_back(std::move(name), rename.columns ? make_relation(rename, {body}) : body);
  } while (cursor.accept(","));
  return with;
}

RelationPtr query(Cursor& cursor) {
  const Cursor::Nested nested(cursor);
  const auto outer_windows = cursor.windows;
  std::optional<ast::With> with = common_tables_if_any(cursor);
  RelationPtr body = organised(cursor, set_operations(cursor, false));
  cursor.windows = outer_windows;
  return with ? make_relation(std::move(*with), {body}) : body;
}

}  // namespace firedrill::sql
