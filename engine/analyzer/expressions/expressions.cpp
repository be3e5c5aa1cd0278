#include "engine/analyzer/expressions/expressions.hpp"

#include "engine/analyzer/errors.hpp"
#include "engine/base/text.hpp"
#include "engine/expr/display.hpp"
#include "engine/functions/cast/cast.hpp"
#include "engine/plan/size_limit.hpp"

namespace firedrill::analysis {
namespace {

// A timestamp is named by the session's clock.
ExprPtr written_literal(const Column& value, const Conf& conf) {
  if (!value.type().is(TypeKind::Timestamp) || value.is_null(0)) return literal(value);
  return spelled(literal(value), "TIMESTAMP '" + std::string(display_column(value, conf).text(0)) + "'");
}

ExprPtr bind_cast(const ast::Expression& expression, Scope& scope) {
  const ast::Cast& cast = *expression.as<ast::Cast>();
  const Conf& conf = scope.env.conf;
  Expr bound = *explicit_cast(bind_expression(expression.children[0], scope), cast.type,
                              cast.is_try ? CastMode::Try : cast_mode(conf), conf);
  if (bound.is<Call>() && expression.origin) bound.origin = expression.origin;
  return make_expr(std::move(bound));
}

ExprPtr bind_node(const ast::Expression& expression, Scope& scope) {
  const auto child = [&](std::size_t index) { return bind_expression(expression.children[index], scope); };
  if (const auto* value = expression.as<ast::Literal>()) return written_literal(value->value, scope.env.conf);
  if (const auto* name = expression.as<ast::Name>()) return bind_name(*name, scope);
  if (expression.as<ast::Function>() != nullptr) return bind_call(expression, scope);
  if (const auto* python = expression.as<PythonCall>())
    return bind_python_call(python->function, expression, scope);
  if (expression.as<ast::Cast>() != nullptr) return bind_cast(expression, scope);
  if (expression.as<ast::Over>() != nullptr) return bind_window(expression, scope);
  if (expression.as<ast::Subquery>() != nullptr) return bind_subquery(expression, scope);
  if (const auto* ordinal = expression.as<ast::Ordinal>()) return integer_literal(ordinal->position);
  if (const auto* named = expression.as<ast::Alias>()) {  // Inside an expression it shows only in the name.
    const ExprPtr value = child(0);
    return spelled(value, pretty_name(value) + " AS " + backquoted_if_needed(named->names.front()));
  }
  if (expression.as<ast::Extract>() != nullptr) {
    const ExprPtr parent = child(0);
    return extract_value(parent, child(1), scope.env);
  }
  if (const auto* update = expression.as<ast::UpdateField>()) {
    const ExprPtr parent = child(0);
    return update_field(parent, update->field, expression.children.size() > 1 ? child(1) : nullptr,
                        scope.env);
  }
  if (expression.as<ast::Lambda>() != nullptr) {
    fail_analysis("INVALID_LAMBDA_FUNCTION_CALL.NON_HIGHER_ORDER_FUNCTION",
                  "Invalid lambda function call. A lambda function can only be an argument of a higher order "
                  "function.");
  }
  if (expression.as<SortKey>() != nullptr) {
    fail_analysis("UNSUPPORTED_EXPR_FOR_OPERATOR",
                  "A sort order, such as that of " + in_quotes(child(0)) + ", can only be used to sort.");
  }
  fail_analysis("INVALID_USAGE_OF_STAR_OR_REGEX", "Invalid usage of '*' in an expression.");
}

}  // namespace

ExprPtr bind_expression(const ast::ExpressionPtr& expression, Scope& scope) {
  try {
    ExprPtr bound = bind_node(*expression, scope);
    limit_expression_size(bound);
    return bound;
  } catch (SparkError& error) {
    error.locate(expression->origin);
    throw;
  }
}

Exprs bind_all(const ast::Expressions& expressions, Scope& scope) {
  Exprs bound;
  for (const ast::ExpressionPtr& expression : expressions) {
    if (const auto* star = expression->as<ast::Star>()) {
      bound = std::move(bound) + transformed(expand_star(*star, scope), without_alias);
    } else {
      bound.push_back(bind_expression(expression, scope));
    }
  }
  return bound;
}

ExprPtr bind_constant(const ast::ExpressionPtr& expression, const Environment& env) {
  Scope scope{env, one_row()};
  return bind_expression(expression, scope);
}

ExprPtr bind_sort_key(const ast::ExpressionPtr& expression, Scope& scope) {
  const auto* order = expression->as<SortKey>();
  ExprPtr key = order != nullptr ? sort_key(bind_expression(expression->children[0], scope), *order)
                                 : sort_key(bind_expression(expression, scope));
  require_orderable(key);
  return key;
}

std::optional<std::string> own_name(const ast::Expression& expression) {
  if (const auto* name = expression.as<ast::Name>()) return name->parts.back();
  if (const auto* named = expression.as<ast::Alias>()) return named->names.front();
  return std::nullopt;
}

}  // namespace firedrill::analysis
