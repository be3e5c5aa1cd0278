// The FROM clause.
#include "engine/base/text.hpp"
#include "engine/sql/grammar.hpp"

namespace firedrill::sql {
namespace {

using ast::make_relation;
using ast::RelationPtr;

RelationPtr joined(Cursor& cursor);

RelationPtr located(const Cursor& cursor, Cursor::Mark start, ast::Relation::Node node) {
  return std::make_shared<const ast::Relation>(std::move(node), std::vector<RelationPtr>(),
                                               cursor.origin_since(start));
}

bool at_table_alias(const Cursor& cursor) {
  return cursor.at_name() && !at_clause(cursor) &&
         !cursor.at_any({"JOIN", "INNER", "CROSS", "LEFT", "RIGHT", "FULL", "SEMI", "ANTI", "NATURAL", "ON",
                         "USING", "LATERAL", "PIVOT (", "UNPIVOT (", "UNPIVOT INCLUDE", "UNPIVOT EXCLUDE",
                         "TABLESAMPLE ("});
}

RelationPtr aliased(Cursor& cursor, RelationPtr input, std::optional<std::string> unnamed = {}) {
  ast::Rename rename{.table = std::move(unnamed)};
  if (cursor.accept("AS") || at_table_alias(cursor)) {
    rename.table = cursor.name();
    if (cursor.at("(")) rename.columns = cursor.name_list();
  }
  return rename.table ? make_relation(std::move(rename), {std::move(input)}) : input;
}

RelationPtr sampled(Cursor& cursor, RelationPtr input) {
  if (!cursor.accept("TABLESAMPLE (")) return input;
  if (cursor.at("ROWS", 1)) {
    ast::Limit limit{expression(cursor)};
    cursor.expect("ROWS )");
    return make_relation(std::move(limit), {std::move(input)});
  }
  double fraction = 0;
  if (cursor.accept("BUCKET")) {
    fraction = static_cast<double>(whole_number(cursor));
    cursor.expect("OUT OF");
    fraction /= static_cast<double>(whole_number(cursor));
  } else {
    if (!cursor.is(Token::Kind::Number)) cursor.syntax_error();
    fraction = std::strtod(cursor.advance().text.c_str(), nullptr) / 100;
    cursor.expect("PERCENT");
  }
  if (!(fraction <= 1)) cursor.reject(cursor.mark(), "", "Sampling fraction must be on interval [0, 1].");
  cursor.expect(")");
  // Without REPEATABLE any seed will do, and this one is the same in every run.
  const auto seed = cursor.accept("REPEATABLE") ? cursor.parenthesised(whole_number)
                                                : static_cast<std::int64_t>(cursor.mark());
  return make_relation(Sample{.upper = fraction, .seed = seed}, {std::move(input)});
}

RelationPtr pivot(Cursor& cursor, RelationPtr input) {
  ast::Pivot node{.aggregates = cursor.list(named_expression)};
  cursor.expect("FOR");
  node.column = primary(cursor);
  cursor.expect("IN");
  node.values = cursor.parenthesised_list(named_expression);
  cursor.expect(")");
  return make_relation(std::move(node), {std::move(input)});
}

RelationPtr unpivot(Cursor& cursor, RelationPtr input) {
  ast::Unpivot node{.include_nulls =
                        cursor.accept_any({"INCLUDE NULLS", "EXCLUDE NULLS"}) == "INCLUDE NULLS"};
  cursor.expect("(");
  if (cursor.at("(")) not_supported("UNPIVOT into several value columns");
  node.value_column = cursor.name();
  cursor.expect("FOR");
  node.name_column = cursor.name();
  cursor.expect("IN");
  node.values = cursor.parenthesised_list(named_expression);
  cursor.expect(")");
  return aliased(cursor, make_relation(std::move(node), {std::move(input)}));
}

std::optional<ast::Join> join_operator_if_any(Cursor& cursor) {
  using enum JoinType;
  static const std::vector<std::pair<std::string_view, JoinType>> kinds{{"JOIN", Inner},
                                                                        {"INNER JOIN", Inner},
                                                                        {"CROSS JOIN", Cross},
                                                                        {"LEFT JOIN", LeftOuter},
                                                                        {"LEFT OUTER JOIN", LeftOuter},
                                                                        {"RIGHT JOIN", RightOuter},
                                                                        {"RIGHT OUTER JOIN", RightOuter},
                                                                        {"FULL JOIN", FullOuter},
                                                                        {"FULL OUTER JOIN", FullOuter},
                                                                        {"SEMI JOIN", LeftSemi},
                                                                        {"LEFT SEMI JOIN", LeftSemi},
                                                                        {"ANTI JOIN", LeftAnti},
                                                                        {"LEFT ANTI JOIN", LeftAnti}};
  const bool natural = cursor.accept("NATURAL");
  for (const auto& [phrase, type] : kinds) {
    if (cursor.accept(phrase))
      return ast::Join{.type = type, .natural = natural, .lateral = cursor.accept("LATERAL")};
  }
  if (natural) cursor.syntax_error();
  return std::nullopt;
}

// Joins and pivots that follow `left`.
RelationPtr extended(Cursor& cursor, RelationPtr left) {
  for (int links = 1;; ++links) {
    cursor.limit_chain(links);
    if (cursor.accept("PIVOT (")) {
      left = pivot(cursor, left);
    } else if (cursor.accept("UNPIVOT")) {
      left = unpivot(cursor, left);
    } else if (std::optional<ast::Join> join = join_operator_if_any(cursor)) {
      RelationPtr right = relation_primary(cursor);
      if (!join->natural && cursor.accept("ON")) {
        join->condition = expression(cursor);
      } else if (!join->natural && cursor.accept("USING")) {
        join->using_columns = cursor.name_list();
      }
      left = make_relation(std::move(*join), {left, std::move(right)});
    } else {
      return left;
    }
  }
}

RelationPtr joined(Cursor& cursor) { return extended(cursor, relation_primary(cursor)); }

RelationPtr lateral_view(Cursor& cursor, RelationPtr input) {
  ast::LateralView view{.outer = cursor.accept("OUTER")};
  view.generator = function_call(cursor);
  if (!cursor.at("AS")) view.table = cursor.name();
  if (cursor.accept("AS") || at_table_alias(cursor)) view.columns = cursor.list(std::mem_fn(&Cursor::name));
  return make_relation(std::move(view), {std::move(input)});
}

}  // namespace

RelationPtr relation_primary(Cursor& cursor) {
  const Cursor::Nested nested(cursor);
  const Cursor::Mark start = cursor.mark();
  if (cursor.at("(")) {
    if (!at_query(cursor, 1)) return aliased(cursor, sampled(cursor, cursor.parenthesised(joined)));
    return aliased(cursor, sampled(cursor, cursor.parenthesised(query)), "__auto_generated_subquery_name");
  }
  if (cursor.accept("VALUES")) return inline_table(cursor);
  ast::Path name = cursor.path();
  if (cursor.at("(") && name.size() == 1) {
    ast::TableFunction call{.name = to_lower(name[0]), .arguments = call_arguments(cursor)};
    return aliased(cursor, located(cursor, start, std::move(call)));
  }
  if (cursor.at_any({"VERSION AS OF", "TIMESTAMP AS OF"})) not_supported("time travel (AS OF)");
  return aliased(cursor, sampled(cursor, located(cursor, start, ast::Table{std::move(name)})));
}

RelationPtr from_clause(Cursor& cursor) {
  RelationPtr result = joined(cursor);
  for (int links = 1; cursor.at_any({",", "LATERAL VIEW"}); ++links) {
    cursor.limit_chain(links);
    if (cursor.accept("LATERAL VIEW")) {
      result = lateral_view(cursor, result);
    } else {
      cursor.expect(",");
      const ast::Join join{.lateral = cursor.accept("LATERAL")};
      result = make_relation(join, {result, relation_primary(cursor)});
    }
    result = extended(cursor, result);
  }
  return result;
}

RelationPtr inline_table(Cursor& cursor) {
  const Cursor::Mark start = cursor.mark() - 1;
  ast::Values values;
  do {
    const bool is_row = cursor.at("(");
    const ast::ExpressionPtr row = expression(cursor);
    const auto* call = row->as<ast::Function>();
    values.rows.push_back(is_row && call != nullptr && call->name == "struct" ? row->children
                                                                              : ast::Expressions{row});
  } while (cursor.accept(","));
  return aliased(cursor, located(cursor, start, std::move(values)));
}

}  // namespace firedrill::sql
