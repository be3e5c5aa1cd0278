#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "engine/ast/relation.hpp"
#include "engine/base/conf.hpp"

// Spark SQL. All of these throw Spark's parse errors.
namespace firedrill::sql {

// Values for `:name` and `?`.
struct Parameters {
  std::map<std::string, ast::ExpressionPtr> named;
  ast::Expressions positional;
};

// As expr() and selectExpr() take it: perhaps a star, perhaps with an alias.
ast::ExpressionPtr parse_expression(std::string_view text, const Conf& conf = {});

// "array<int>", or a list of columns such as "a INT, b STRING", which gives a struct.
DataType parse_data_type(std::string_view text);

ast::Path parse_table_name(std::string_view text);
// As col() reads a name: dots separate parts, except between backquotes, and any other character is plain.
ast::Path parse_column_name(std::string_view text);

// The statements of a script, without the semicolons between them. `line` counts from 1.
struct ScriptStatement {
  std::string text;
  int line = 1;
};
std::vector<ScriptStatement> split_script(std::string_view text);

}  // namespace firedrill::sql
