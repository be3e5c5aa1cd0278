#include "engine/sql/parser.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "engine/sql/grammar.hpp"

namespace firedrill::sql {
namespace {

template <class Rule>
auto parse_whole(Cursor cursor, const Rule& rule) {
  cursor.expect_start();
  auto result = rule(cursor);
  cursor.expect_end();
  return result;
}

DataType type_or_columns(Cursor& cursor) {
  const bool is_type =
      cursor.is(Token::Kind::End, 1) || cursor.at_any({"<", "<>", "("}, 1) ||
      (cursor.at("INTERVAL") && cursor.at_any({"YEAR", "MONTH", "DAY", "HOUR", "MINUTE", "SECOND"}, 1));
  return is_type ? data_type(cursor) : DataType::struct_of(cursor.list(column_definition));
}

}  // namespace

ast::ExpressionPtr parse_expression(std::string_view text, const Conf& conf) {
  return parse_whole(Cursor(text, conf), named_expression);
}

DataType parse_data_type(std::string_view text) { return parse_whole(Cursor(text, {}), type_or_columns); }

ast::Path parse_table_name(std::string_view text) {
  return parse_whole(Cursor(text, {}), std::mem_fn(&Cursor::path));
}

ast::Path parse_column_name(std::string_view text) {
  const auto require = [&](bool holds) {
    if (holds) return;
    fail_analysis(
        "INVALID_ATTRIBUTE_NAME_SYNTAX",
        fmt::format("Syntax error in the attribute name: {}. Check that backticks appear in pairs, a quoted "
                    "string is a complete name part and use a backtick only inside quoted name parts.",
                    text));
  };
  ast::Path parts(1);
  bool quoted = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool is_last = at + 1 == text.size();
    if (quoted && text.substr(at).starts_with("``")) {
      parts.back() += text[at++];
    } else if (text[at] == '`') {
      require(quoted ? is_last || text[at + 1] == '.' : parts.back().empty());
      quoted = !quoted;
    } else if (text[at] == '.' && !quoted) {
      require(at > 0 && text[at - 1] != '.' && !is_last);
      parts.emplace_back();
    } else {
      parts.back() += text[at];
    }
  }
  require(!quoted);
  return parts;
}

std::vector<ScriptStatement> split_script(std::string_view text) {
  if (text.starts_with("\ufeff")) text.remove_prefix(std::string_view("\ufeff").size());
  std::vector<ScriptStatement> statements;
  const Token* first = nullptr;
  std::size_t counted = 0;
  int line = 1;
  for (const std::vector<Token> tokens = tokenize(std::make_shared<const std::string>(text));
       const Token& token : tokens) {
    const bool ends =
        token.kind == Token::Kind::End || (token.kind == Token::Kind::Symbol && token.text == ";");
    if (!ends && first == nullptr) first = &token;
    if (!ends || first == nullptr) continue;
    line += static_cast<int>(std::ranges::count(text.substr(counted, first->begin - counted), '\n'));
    counted = first->begin;
    statements.push_back({std::string(text.substr(first->begin, (&token - 1)->end - first->begin)), line});
    first = nullptr;
  }
  return statements;
}

}  // namespace firedrill::sql
