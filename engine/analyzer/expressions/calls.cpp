// Calls of built-in and Python functions.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/analyzer/errors.hpp"
#include "engine/analyzer/expressions/expressions.hpp"
#include "engine/base/text.hpp"
#include "engine/expr/display.hpp"
#include "engine/functions/left_out.hpp"
#include "engine/functions/registry.hpp"

namespace firedrill::analysis {
namespace {

// A field of struct(...) is named after its value, if that has a name.
std::optional<std::string> struct_field_name(const ast::Expression& argument, const ExprPtr& value) {
  if (argument.as<ast::Extract>() == nullptr || !value->is_call("get_field")) return own_name(argument);
  return std::string(argument.children[1]->as<ast::Literal>()->value.text(0));
}

ExprPtr bind_struct(const ast::Expression& expression, Scope& scope) {
  std::vector<std::string> names;
  Exprs values;
  for (const ast::ExpressionPtr& argument : expression.children) {
    if (const auto* star = argument->as<ast::Star>()) {
      for (const ExprPtr& column : expand_star(*star, scope)) {
        names.push_back(name_of(column));
        values.push_back(without_alias(column));
      }
    } else {
      values.push_back(bind_expression(argument, scope));
      names.push_back(
          struct_field_name(*argument, values.back()).value_or(fmt::format("col{}", values.size())));
    }
  }
  const CallSite site{.name = "struct", .arguments = values, .conf = scope.env.conf};
  return site.defined_as(make_struct(names, values, scope.env.conf));
}

// The functions that need more than their arguments. Null for any other.
ExprPtr bind_special_form(const std::string& name, const ast::Expression& expression, Scope& scope) {
  if (name == "struct") return bind_struct(expression, scope);
  if (name == "window") return bind_time_window(bind_all(expression.children, scope), scope);
  if (name == "grouping" || name == "grouping_id") {
    Scope keys = scope;
    keys.keys_first = true;
    const Exprs arguments = bind_all(expression.children, keys);
    return name == "grouping" ? bind_grouping(arguments, scope) : bind_grouping_id(arguments, scope);
  }
  if (!expression.children.empty()) return nullptr;
  if (name == "current_database" || name == "current_schema")
    return spelled(string_literal(scope.env.context.current_database), "current_schema()");
  return name == "current_catalog" ? spelled(string_literal("spark_catalog"), name + "()") : nullptr;
}

ExprPtr bind_lambda(const ast::Expression& expression, const Schema& offered, const Scope& outer) {
  const std::vector<std::string>& names = expression.as<ast::Lambda>()->parameters;
  if (names.size() > offered.size()) {
    fail_analysis(
        "INVALID_LAMBDA_FUNCTION_CALL.NUM_ARGS_MISMATCH",
        fmt::format("Invalid lambda function call. A higher order function expects {} arguments, but got {}.",
                    offered.size(), names.size()));
  }
  Exprs parameters;
  for (const std::string& name : names) {
    if (!outer.env.named(parameters, name).empty()) {
      fail_analysis(
          "INVALID_LAMBDA_FUNCTION_CALL.DUPLICATE_ARG_NAMES",
          fmt::format("Invalid lambda function call. The lambda function has duplicate arguments {}.",
                      backquoted(name)));
    }
    const Field& field = offered[parameters.size()];
    parameters.push_back(new_attribute({name, field.type, field.nullable}));
  }
  Scope scope = outer;
  scope.lambda_parameters = scope.lambda_parameters + parameters;
  const ExprPtr body = bind_expression(expression.children[0], scope);
  if (has_node<PythonCall>(body)) {
    fail_analysis(
        "UNSUPPORTED_FEATURE.LAMBDA_FUNCTION_WITH_PYTHON_UDF",
        "The feature is not supported: Lambda function with Python UDF in a higher order function.");
  }
  if (has_node<Subquery>(body)) {
    fail_analysis("UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.HIGHER_ORDER_FUNCTION",
                  "Unsupported subquery expression: Subquery expressions are not supported within "
                  "higher-order functions.");
  }
  return make_expr(
      {.node = Lambda{parameters}, .children = {body}, .type = body->type, .nullable = body->nullable});
}

[[noreturn]] void fail_unsupported_syntax(const std::string& name, std::string_view syntax) {
  fail_analysis(
      "INVALID_SQL_SYNTAX.FUNCTION_WITH_UNSUPPORTED_SYNTAX",
      fmt::format("Invalid SQL syntax: The function {} does not support {}.", backquoted(name), syntax));
}

// A place past the last counts as the last, so that the function itself reports the surplus.
bool takes_lambda_at(const FunctionSpec& spec, std::size_t place) {
  const std::vector<std::string> parameters = split(spec.parameters, ',');
  return !parameters.empty() && parameters[std::min(place, parameters.size() - 1)].contains(":fn");
}

ExprPtr bind_builtin(const FunctionSpec& spec, const ast::Expression& expression, Scope& scope) {
  const ast::Function& function = *expression.as<ast::Function>();
  CallSite site{.name = to_lower(function.name),
                .conf = scope.env.conf,
                .origin = expression.origin,
                .distinct = function.distinct,
                .ignore_nulls = function.ignore_nulls};
  std::map<std::size_t, const ast::Expression*> lambdas;
  for (const ast::ExpressionPtr& argument : expression.children) {
    const auto* star = argument->as<ast::Star>();
    if (argument->as<ast::Lambda>() != nullptr) {
      if (!takes_lambda_at(spec, site.size())) bind_expression(argument, scope);  // Which refuses it.
      lambdas.emplace(site.size(), argument.get());
      site.arguments.emplace_back();
    } else if (star != nullptr && star->qualifier.empty() && site.name == "count" && !site.distinct) {
      site.arguments.push_back(integer_literal(1));
    } else {
      site.arguments = std::move(site.arguments) + bind_all({argument}, scope);
    }
  }
  for (const ExprPtr& argument : site.arguments) {
    if (!argument || !argument->is<GeneratorCall>()) continue;
    if (scope.looks_below) refuse_generators(argument);
    fail_nested_generator(site.text());
  }
  for (const ast::ExpressionPtr& key : function.within_group)
    site.within_group.push_back(bind_sort_key(key, scope));
  site.resolve_lambda = [&](std::size_t index, const Schema& offered) {
    return bind_lambda(*lambdas.at(index), offered, scope);
  };
  site.draw_seed = scope.env.context.draw_seed;
  ExprPtr bound = bind_function(spec, site);

  if ((function.distinct || function.filter) && !has_node<AggregateCall>(bound))
    fail_unsupported_syntax(site.name, function.distinct ? "DISTINCT" : "FILTER CLAUSE");
  if (function.ignore_nulls.value_or(false) && bound->is<Call>())
    fail_unsupported_syntax(site.name, "IGNORE NULLS");
  return bound;
}

// A function may be defined by several aggregates, and then the condition holds for each.
ExprPtr with_filter_clause(const ExprPtr& bound, const ExprPtr& condition) {
  const auto refuse = [&](std::string_view reason, std::string_view detail) {
    fail_analysis(fmt::format("INVALID_AGGREGATE_FILTER.{}", reason),
                  fmt::format("The FILTER expression {} in an aggregate function is invalid: {}.",
                              in_quotes(condition), detail));
  };
  if (!condition->type.is(TypeKind::Boolean)) refuse("NOT_BOOLEAN", "it is not a boolean");
  if (!is_deterministic(condition)) refuse("NON_DETERMINISTIC", "it is not deterministic");
  if (has_aggregate(condition)) refuse("CONTAINS_AGGREGATE", "it contains an aggregate function");
  if (has_node<Windowed>(condition)) refuse("CONTAINS_WINDOW_FUNCTION", "it contains a window function");
  const ExprPtr result = rewrite_down(bound, [&](const ExprPtr& expr) {
    return expr->is<AggregateCall>() ? with_aggregate_filter(expr, condition) : expr;
  });
  return spelled(result, fmt::format("{} FILTER (WHERE {})", pretty_name(bound), pretty_name(condition)));
}

void check_aggregate_arguments(const Expr& aggregate) {
  for (const ExprPtr& argument : aggregate.children) {
    if (has_node<Windowed>(argument))
      fail_analysis("",
                    "It is not allowed to use a window function inside an aggregate function. Compute it in "
                    "a subquery.");
    if (has_aggregate(argument)) {
      fail_analysis(
          "NESTED_AGGREGATE_FUNCTION",
          "It is not allowed to use an aggregate function in the argument of another aggregate function. "
          "Compute the inner one in a subquery.");
    }
    if (!is_deterministic(argument)) {
      fail_analysis(
          "AGGREGATE_FUNCTION_WITH_NONDETERMINISTIC_EXPRESSION",
          fmt::format(
              "Non-deterministic expression {} should not appear in the arguments of an aggregate function.",
              in_quotes(argument)));
    }
  }
}

// Whether a call is an aggregate shows only once it is bound, and its arguments then see other columns.
ExprPtr bind_twice_if_aggregate(Scope& scope, bool over_window, const std::function<ExprPtr()>& bind_once) {
  ExprPtr bound = bind_once();
  if (over_window || !is_aggregate_call(*bound)) return bound;
  if (!scope.in_aggregate && (scope.looks_below || !scope.lateral_aliases.empty())) {
    scope.in_aggregate = true;
    bound = bind_once();
    scope.in_aggregate = false;
  }
  check_aggregate_arguments(*bound);
  return bound;
}

}  // namespace

ExprPtr bind_python_call(const std::shared_ptr<const PythonFunction>& function,
                         const ast::Expression& expression, Scope& scope, bool over_window) {
  return bind_twice_if_aggregate(scope, over_window, [&] {
    return make_expr({.node = PythonCall{function},
                      .children = bind_all(expression.children, scope),
                      .type = function->return_type,
                      .origin = expression.origin});
  });
}

ExprPtr bind_call(const ast::Expression& expression, Scope& scope, bool over_window) {
  const ast::Function& function = *expression.as<ast::Function>();
  const AnalysisContext& context = scope.env.context;
  if (const auto python = context.find_function ? context.find_function(function.name) : nullptr) {
    if (function.distinct || function.filter)
      fail_unsupported_syntax(function.name, function.distinct ? "DISTINCT" : "FILTER CLAUSE");
    return bind_python_call(python, expression, scope, over_window);
  }
  if (ExprPtr special = bind_special_form(to_lower(function.name), expression, scope)) return special;
  const FunctionSpec* spec = builtin_functions().find(function.name);
  if (spec == nullptr) {
    if (is_left_out_function(to_lower(function.name))) not_supported("the function " + function.name);
    fail_analysis("UNRESOLVED_ROUTINE",
                  fmt::format("Cannot resolve routine {} on search path [`system`.`builtin`, "
                              "`system`.`session`, `spark_catalog`.{}].",
                              backquoted(function.name), backquoted(context.current_database)));
  }
  ExprPtr bound = bind_twice_if_aggregate(scope, over_window, [&] {
    const ExprPtr plain = bind_builtin(*spec, expression, scope);
    return function.filter ? with_filter_clause(plain, bind_expression(function.filter, scope)) : plain;
  });
  if (bound->is<WindowCall>() && !over_window) {
    fail_analysis("WINDOW_FUNCTION_WITHOUT_OVER_CLAUSE",
                  fmt::format("Window function {} requires an OVER clause.", in_quotes(bound)));
  }
  return bound;
}

}  // namespace firedrill::analysis
