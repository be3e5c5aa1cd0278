// Operators, from the loosest to the tightest.
#include <array>
#include <span>

#include "engine/ast/connectives.hpp"
#include "engine/column/builder.hpp"
#include "engine/sql/grammar.hpp"

namespace firedrill::sql {
namespace {

using ast::ExpressionPtr;

ExpressionPtr unary(Cursor& cursor) {
  const Cursor::Mark start = cursor.mark();
  if (cursor.at("-") && cursor.is(Token::Kind::Number, 1)) return primary(cursor);  // One literal.
  const std::string_view sign = cursor.accept_any({"-", "+", "~"});
  if (sign.empty()) return primary(cursor);
  const Cursor::Nested nested(cursor);
  ExpressionPtr operand = unary(cursor);
  return function(sign == "+" ? "positive" : std::string(sign), {std::move(operand)},
                  cursor.origin_since(start));
}

struct BinaryOperator {
  std::string_view phrase;
  std::string_view function;
  int strength;
};

// Longer phrases first.
constexpr auto kBinaryOperators = std::to_array<BinaryOperator>({
    {"> > >", ">>>", 5}, {"> >", ">>", 5},  {"<<", "<<", 5}, {"*", "*", 7},   {"/", "/", 7},
    {"%", "%", 7},       {"DIV", "div", 7}, {"+", "+", 6},   {"-", "-", 6},   {"||", "concat", 6},
    {"&", "&", 4},       {"^", "^", 3},     {"|", "|", 2},   {"=", "=", 1},   {"==", "=", 1},
    {"<=>", "<=>", 1},   {"<>", "!=", 1},   {"!=", "!=", 1}, {"<", "<", 1},   {"<=", "<=", 1},
    {"!>", "<=", 1},     {">", ">", 1},     {">=", ">=", 1}, {"!<", ">=", 1},
});

ExpressionPtr binary(Cursor& cursor, int least_strength) {
  const Cursor::Mark start = cursor.mark();
  ExpressionPtr left = unary(cursor);
  for (int links = 1;; ++links) {
    const auto* found =
        std::ranges::find_if(kBinaryOperators, [&](const auto& op) { return cursor.at(op.phrase); });
    if (found == kBinaryOperators.end() || found->strength < least_strength) return left;
    cursor.limit_chain(links);
    cursor.expect(found->phrase);
    ExpressionPtr right = binary(cursor, found->strength + 1);
    left = function(std::string(found->function), {left, std::move(right)}, cursor.origin_since(start));
  }
}

ExpressionPtr membership(Cursor& cursor, Cursor::Mark start, const ExpressionPtr& value) {
  if (cursor.at("(") && at_query(cursor, 1)) {
    const auto* row = value->as<ast::Function>();
    ast::Subquery subquery{Subquery::Kind::In, cursor.parenthesised(query)};
    return ast::make_expression(
        std::move(subquery),
        row != nullptr && row->name == "struct" ? value->children : ast::Expressions{value},
        cursor.origin_since(start));
  }
  ast::Expressions arguments = cursor.parenthesised_list(expression);
  arguments.insert(arguments.begin(), value);
  return function("in", std::move(arguments), cursor.origin_since(start));
}

// With ANY or ALL, a NOT belongs to each pattern.
ExpressionPtr pattern_match(Cursor& cursor, Cursor::Mark start, const std::string& name,
                            const ExpressionPtr& value, bool negated) {
  const auto test = [&](ast::Expressions arguments) {
    ExpressionPtr match = function(name, std::move(arguments), cursor.origin_since(start));
    return negated ? function("not", {match}, match->origin) : match;
  };
  if (cursor.at_any({"ANY (", "SOME (", "ALL ("})) {
    const bool all = cursor.at("ALL");
    cursor.advance();
    ast::Expressions tests = cursor.parenthesised_list(expression);
    for (ExpressionPtr& pattern : tests) pattern = test({value, pattern});
    return ast::join_terms(all ? "and" : "or", tests, cursor.origin_since(start));
  }
  ast::Expressions arguments{value, value_expression(cursor)};
  if (cursor.accept("ESCAPE")) arguments.push_back(text_literal(cursor.string()));
  return test(std::move(arguments));
}

ExpressionPtr is_test(Cursor& cursor, Cursor::Mark start, const ExpressionPtr& value) {
  bool negated = cursor.accept("NOT");
  if (!cursor.accept_any({"NULL", "UNKNOWN"}).empty()) {
    return function(negated ? "isnotnull" : "isnull", {value}, cursor.origin_since(start));
  }
  ExpressionPtr other;
  if (cursor.at_any({"TRUE", "FALSE"})) {
    other = literal_if_any(cursor);
  } else {
    cursor.expect("DISTINCT FROM");
    other = value_expression(cursor);
    negated = !negated;
  }
  ExpressionPtr same = function("<=>", {value, other}, cursor.origin_since(start));
  return negated ? function("not", {same}, same->origin) : same;
}

ExpressionPtr predicate(Cursor& cursor) {
  const Cursor::Mark start = cursor.mark();
  ExpressionPtr value = value_expression(cursor);
  if (cursor.accept("IS")) return is_test(cursor, start, value);
  const bool negated = cursor.at("NOT");
  if (!cursor.at_any({"BETWEEN", "IN", "LIKE", "ILIKE", "RLIKE", "REGEXP"}, negated ? 1 : 0)) return value;
  cursor.accept("NOT");
  if (cursor.accept("LIKE")) return pattern_match(cursor, start, "like", value, negated);
  if (cursor.accept("ILIKE")) return pattern_match(cursor, start, "ilike", value, negated);
  if (!cursor.accept_any({"RLIKE", "REGEXP"}).empty())
    return pattern_match(cursor, start, "rlike", value, negated);
  if (cursor.accept("IN")) {
    value = membership(cursor, start, value);
  } else {
    cursor.expect("BETWEEN");
    ast::Expressions arguments{value, value_expression(cursor)};
    cursor.expect("AND");
    arguments.push_back(value_expression(cursor));
    value = function("between", std::move(arguments), cursor.origin_since(start));
  }
  return negated ? function("not", {value}, value->origin) : value;
}

ExpressionPtr negation(Cursor& cursor) {
  const Cursor::Nested nested(cursor);
  const Cursor::Mark start = cursor.mark();
  if (cursor.accept_any({"NOT", "!"}).empty()) return predicate(cursor);
  ExpressionPtr operand = negation(cursor);
  return function("not", {std::move(operand)}, cursor.origin_since(start));
}

ExpressionPtr logic(Cursor& cursor, const std::string& word, ExpressionPtr (&term)(Cursor&)) {
  const Cursor::Mark start = cursor.mark();
  ast::Expressions terms{term(cursor)};
  while (cursor.accept(word)) terms.push_back(term(cursor));
  return terms.size() == 1 ? terms[0] : ast::join_terms(word, terms, cursor.origin_since(start));
}

ExpressionPtr conjunction(Cursor& cursor) { return logic(cursor, "and", negation); }

}  // namespace

ExpressionPtr function(std::string name, ast::Expressions arguments, OriginPtr origin) {
  return ast::make_expression(ast::Function{.name = std::move(name)}, std::move(arguments),
                              std::move(origin));
}

ExpressionPtr expression(Cursor& cursor) { return logic(cursor, "or", conjunction); }
ExpressionPtr value_expression(Cursor& cursor) { return binary(cursor, 0); }

ExpressionPtr named_expression(Cursor& cursor) {
  const Cursor::Mark start = cursor.mark();
  ExpressionPtr value = expression(cursor);
  if (!cursor.accept("AS") && (!cursor.at_name() || at_clause(cursor))) return value;
  ast::Alias alias{.names = cursor.at("(") ? cursor.name_list() : std::vector{cursor.name()}};
  return ast::make_expression(std::move(alias), {std::move(value)}, cursor.origin_since(start));
}

SortKey sort_direction(Cursor& cursor) {
  const bool ascending = cursor.accept_any({"ASC", "DESC"}) != "DESC";
  const std::string_view nulls = cursor.accept_any({"NULLS FIRST", "NULLS LAST"});
  return {.ascending = ascending, .nulls_first = nulls.empty() ? ascending : nulls == "NULLS FIRST"};
}

ExpressionPtr sort_item(Cursor& cursor) {
  ExpressionPtr key = expression(cursor);
  return ast::make_expression(sort_direction(cursor), {std::move(key)});
}

}  // namespace firedrill::sql
