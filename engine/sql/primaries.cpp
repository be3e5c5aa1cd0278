// What operators apply to: names, stars, CASE, parentheses, subqueries and lambdas, with their suffixes.
#include "engine/sql/grammar.hpp"

namespace firedrill::sql {
namespace {

using ast::ExpressionPtr;

ExpressionPtr case_expression(Cursor& cursor) {
  const Cursor::Mark start = cursor.mark();
  cursor.expect("CASE");
  const ExpressionPtr subject = cursor.at("WHEN") ? nullptr : expression(cursor);
  ast::Expressions arguments;
  cursor.expect("WHEN");
  do {
    ExpressionPtr test = expression(cursor);
    arguments.push_back(subject ? function("=", {subject, test}, cursor.origin_since(start)) : test);
    cursor.expect("THEN");
    arguments.push_back(expression(cursor));
  } while (cursor.accept("WHEN"));
  if (cursor.accept("ELSE")) arguments.push_back(expression(cursor));
  cursor.expect("END");
  return function("when", std::move(arguments), cursor.origin_since(start));
}

ExpressionPtr star(Cursor& cursor, Cursor::Mark start, ast::Path qualifier) {
  ast::Star all{.qualifier = std::move(qualifier)};
  if (cursor.at("EXCEPT (") && !at_query(cursor, 1)) {
    cursor.advance();
    all.except = cursor.parenthesised_list(std::mem_fn(&Cursor::path));
  }
  return ast::make_expression(std::move(all), {}, cursor.origin_since(start));
}

ExpressionPtr subquery(Cursor& cursor, Cursor::Mark start, Subquery::Kind kind) {
  ast::Subquery node{kind, cursor.parenthesised(query)};
  return ast::make_expression(std::move(node), {}, cursor.origin_since(start));
}

ExpressionPtr lambda(Cursor& cursor) {
  ast::Lambda node{cursor.at("(") ? cursor.name_list() : std::vector{cursor.name()}};
  cursor.expect("->");
  return ast::make_expression(std::move(node), {expression(cursor)});
}

bool at_call(const Cursor& cursor) {
  std::size_t ahead = 0;
  while (cursor.at_name(ahead) && cursor.at(".", ahead + 1)) ahead += 2;
  return cursor.at_name(ahead) && cursor.at("(", ahead + 1) && !cursor.at("IDENTIFIER (");
}

ExpressionPtr bare_primary(Cursor& cursor) {
  const Cursor::Mark start = cursor.mark();
  if (ExpressionPtr value = cursor.parameter_if_any()) return value;
  if (ExpressionPtr value = literal_if_any(cursor)) return value;
  if (cursor.accept("*")) return star(cursor, start, {});
  if (cursor.at("->", cursor.at("(") ? cursor.past_parentheses(0) : 1)) return lambda(cursor);
  if (cursor.at("(")) {
    if (at_query(cursor, 1)) return subquery(cursor, start, Subquery::Kind::Scalar);
    ast::Expressions items = cursor.parenthesised_list(named_expression);
    if (items.size() == 1 && items[0]->as<ast::Alias>() == nullptr) return items[0];
    return function("struct", std::move(items), cursor.origin_since(start));
  }
  if (cursor.at("EXISTS (") && at_query(cursor, 2)) {
    cursor.advance();
    return subquery(cursor, start, Subquery::Kind::Exists);
  }
  if (cursor.at("CASE") && !cursor.at_any({",", ")", "FROM", "AS", "=", "."}, 1) &&
      !cursor.is(Token::Kind::End, 1)) {
    return case_expression(cursor);
  }
  if (at_call(cursor)) return function_call(cursor);
  if (cursor.at("FROM") && cursor.at_name(1) && !cursor.at("FROM", 1)) cursor.syntax_error();
  ast::Path parts = cursor.path();
  if (cursor.accept(". *")) return star(cursor, start, std::move(parts));
  return ast::make_expression(ast::Name{.parts = std::move(parts)}, {}, cursor.origin_since(start));
}

}  // namespace

ExpressionPtr primary(Cursor& cursor) {
  const Cursor::Mark start = cursor.mark();
  ExpressionPtr value = bare_primary(cursor);
  for (int links = 1;; ++links) {
    ast::Expression::Node node = ast::Extract{};
    ast::Expressions children{value};
    if (cursor.accept("[")) {
      children.push_back(value_expression(cursor));
      cursor.expect("]");
    } else if (cursor.accept(".")) {
      children.push_back(text_literal(cursor.name()));
    } else if (cursor.accept("::")) {
      node = ast::Cast{.type = data_type(cursor)};
    } else if (cursor.at("COLLATE") && cursor.at_name(1)) {
      not_supported("collations");
    } else {
      return value;
    }
    cursor.limit_chain(links);
    value = ast::make_expression(std::move(node), std::move(children), cursor.origin_since(start));
  }
}

}  // namespace firedrill::sql
