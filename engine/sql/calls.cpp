// Function calls, among them those whose arguments are set apart by keywords.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/base/text.hpp"
#include "engine/sql/grammar.hpp"

namespace firedrill::sql {
namespace {

using ast::ExpressionPtr;

struct CallParts {
  ast::Function head;
  ast::Expressions arguments;
};

ExpressionPtr call_argument(Cursor& cursor) {
  if (cursor.at_name() && cursor.at("=>", 1)) not_supported("named arguments in SQL (=>)");
  return expression(cursor);
}

// Whether the keyword stands directly between the parentheses that have just opened.
bool has_keyword(const Cursor& cursor, std::string_view keyword) {
  for (std::size_t ahead = 0; !cursor.at_any({")", ","}, ahead) && !cursor.is(Token::Kind::End, ahead);) {
    if (cursor.at(keyword, ahead)) return true;
    ahead = cursor.at("(", ahead) ? cursor.past_parentheses(ahead) : ahead + 1;
  }
  return false;
}

ast::Expressions keyword_arguments(Cursor& cursor, Cursor::Phrases keywords) {
  ast::Expressions arguments{value_expression(cursor)};
  for (const std::string_view keyword : keywords) {
    if (cursor.accept(keyword)) arguments.push_back(value_expression(cursor));
  }
  return arguments;
}

CallParts trim_call(Cursor& cursor) {
  const std::string_view side = cursor.accept_any({"BOTH", "LEADING", "TRAILING"});
  CallParts call{.head = {.name = side == "LEADING" ? "ltrim" : side == "TRAILING" ? "rtrim" : "trim"}};
  if (!cursor.at("FROM")) call.arguments.push_back(value_expression(cursor));
  cursor.expect("FROM");
  call.arguments.push_back(value_expression(cursor));
  return call;
}

// The functions that take a bare unit first, by the name that computes them.
std::optional<std::string> unit_function(const Cursor& cursor, const std::string& name) {
  const bool adds = name == "timestampadd" || name == "dateadd" || name == "date_add";
  if (!adds && name != "timestampdiff" && name != "datediff" && name != "date_diff" && name != "timediff") {
    return std::nullopt;
  }
  const bool at_unit = cursor.at_any({"YEAR ,", "QUARTER ,", "MONTH ,", "WEEK ,", "DAY ,", "DAYOFYEAR ,",
                                      "HOUR ,", "MINUTE ,", "SECOND ,", "MILLISECOND ,", "MICROSECOND ,"});
  // In datediff(day, start), `day` is a column.
  std::size_t ahead = 2;
  while (!cursor.at_any({",", ")"}, ahead) && !cursor.is(Token::Kind::End, ahead)) {
    ahead = cursor.at("(", ahead) ? cursor.past_parentheses(ahead) : ahead + 1;
  }
  if (!at_unit || !cursor.at(",", ahead)) return std::nullopt;
  return adds ? "timestampadd" : "timestampdiff";
}

CallParts call_inside(Cursor& cursor, const std::string& name) {
  CallParts call{.head = {.name = name}};
  if (name == "trim" && has_keyword(cursor, "FROM")) return trim_call(cursor);
  if (name == "extract" && cursor.at("FROM", 1)) {
    call.arguments.push_back(text_literal(cursor.advance().text));
    cursor.advance();
    call.arguments.push_back(value_expression(cursor));
  } else if (name == "position" && has_keyword(cursor, "IN")) {
    call = {.head = {.name = "locate"}, .arguments = keyword_arguments(cursor, {"IN"})};
  } else if ((name == "substring" || name == "substr") && has_keyword(cursor, "FROM")) {
    call = {.head = {.name = "substring"}, .arguments = keyword_arguments(cursor, {"FROM", "FOR"})};
  } else if (name == "overlay" && has_keyword(cursor, "PLACING")) {
    call.arguments = keyword_arguments(cursor, {"PLACING", "FROM", "FOR"});
  } else if (const auto computed_by = unit_function(cursor, name)) {
    call = {.head = {.name = *computed_by}, .arguments = {text_literal(cursor.name())}};
    while (cursor.accept(",")) call.arguments.push_back(expression(cursor));
  } else if (!cursor.at(")")) {
    if (!cursor.at_any({")", ","}, 1))
      call.head.distinct = cursor.accept_any({"DISTINCT", "ALL"}) == "DISTINCT";
    call.arguments = name == "struct" ? cursor.list(named_expression) : cursor.list(call_argument);
    if (cursor.accept("IGNORE NULLS")) call.head.ignore_nulls = true;
  }
  return call;
}

void call_modifiers(Cursor& cursor, ast::Function& head) {
  if (cursor.accept("WITHIN GROUP (")) {
    cursor.expect("ORDER BY");
    head.within_group = cursor.list(sort_item);
    cursor.expect(")");
  }
  if (cursor.accept("FILTER ( WHERE")) {
    head.filter = expression(cursor);
    cursor.expect(")");
  }
  if (const auto nulls = cursor.accept_any({"IGNORE NULLS", "RESPECT NULLS"}); !nulls.empty()) {
    head.ignore_nulls = nulls == "IGNORE NULLS";
  }
}

ExpressionPtr cast_call(Cursor& cursor, Cursor::Mark start, bool is_try) {
  ExpressionPtr value = expression(cursor);
  cursor.expect("AS");
  ast::Cast cast{.type = data_type(cursor), .is_try = is_try};
  cursor.expect(")");
  return ast::make_expression(std::move(cast), {std::move(value)}, cursor.origin_since(start));
}

}  // namespace

ExpressionPtr function_call(Cursor& cursor) {
  const Cursor::Mark start = cursor.mark();
  const std::string name = to_lower(fmt::format("{}", fmt::join(cursor.path(), ".")));
  cursor.expect("(");
  if (name == "cast" || name == "try_cast") return cast_call(cursor, start, name == "try_cast");
  CallParts parts = call_inside(cursor, name);
  cursor.expect(")");
  call_modifiers(cursor, parts.head);
  ExpressionPtr call =
      ast::make_expression(std::move(parts.head), std::move(parts.arguments), cursor.origin_since(start));
  if (!cursor.accept("OVER")) return call;
  ast::Over window = window_specification(cursor);
  return ast::make_expression(std::move(window), {std::move(call)}, cursor.origin_since(start));
}

ast::Expressions call_arguments(Cursor& cursor) {
  return cursor.accept("( )") ? ast::Expressions() : cursor.parenthesised_list(call_argument);
}

}  // namespace firedrill::sql
