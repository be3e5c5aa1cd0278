#include "engine/expr/display.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/base/text.hpp"
#include "engine/expr/python_function.hpp"
#include "engine/expr/scalar_function.hpp"
#include "engine/expr/traverse.hpp"
#include "engine/functions/cast/cast.hpp"
#include "engine/values/decimal.hpp"

namespace firedrill {
namespace {

using Texts = std::vector<std::string>;

std::string call_text(std::string_view name, std::span<const std::string> arguments) {
  return fmt::format("{}({})", name, fmt::join(arguments, ", "));
}

std::string shown_value(const Column& value) { return std::string(display_column(value, {}).text(0)); }

std::string literal_name(const Column& value) {
  if (value.is_null(0)) return "NULL";
  switch (value.type().kind()) {
    case TypeKind::Date:
    case TypeKind::Timestamp:
    case TypeKind::TimestampNtz:
      return fmt::format("{} '{}'", value.type().sql_name(), shown_value(value));
    case TypeKind::Decimal:
      return java_decimal_text(value.at<Int128>(0), value.type().scale());
    case TypeKind::CalendarInterval:
      return fmt::format("INTERVAL '{}'", shown_value(value));
    case TypeKind::Binary: {
      const std::span bytes(value.data<std::uint8_t>() + value.begin(0), value.length(0));
      return fmt::format("X'{:02X}'", fmt::join(bytes, ""));
    }
    case TypeKind::Array: {
      Texts elements;
      for (std::int64_t at = value.begin(0); at < value.end(0); ++at) {
        const std::string text = literal_name(value.child().slice(at, 1));
        const bool quoted = value.child().type().is(TypeKind::String) && value.child().is_valid(at);
        elements.push_back(quoted ? "'" + text + "'" : text);
      }
      return call_text("ARRAY", elements);
    }
    default:
      return shown_value(value);
  }
}

std::string aggregate_text(const AggregateCall& call, std::span<const std::string> children) {
  const auto arguments = children.first(children.size() - (call.has_filter ? 1 : 0));
  return fmt::format("{}({}{}){}", call.name, call.distinct ? "DISTINCT " : "", fmt::join(arguments, ", "),
                     call.has_filter ? " FILTER (WHERE " + children.back() + ")" : "");
}

// What both styles write alike.
std::string common_text(const Expr& expr, const Texts& children) {
  return std::visit(Overloaded{
                        [&](const Call& call) {
                          return call.function->display ? call.function->display(children)
                                                        : call_text(call.name, children);
                        },
                        [&](const AggregateCall& call) { return aggregate_text(call, children); },
                        [&](const WindowCall& call) { return call_text(call.name, children); },
                        [&](const GeneratorCall& call) { return call_text(call.name, children); },
                        [&](const PythonCall& call) { return call_text(call.function->name, children); },
                        [&](const SortKey& key) {
                          return fmt::format("{} {} NULLS {}", children[0], key.ascending ? "ASC" : "DESC",
                                             key.nulls_first ? "FIRST" : "LAST");
                        },
                        [&](const Subquery& subquery) -> std::string {
                          if (subquery.kind == Subquery::Kind::In)
                            return fmt::format("({} IN (listquery()))", fmt::join(children, ", "));
                          return subquery.kind == Subquery::Kind::Scalar ? "scalarsubquery()" : "exists()";
                        },
                        [&](const OuterReference& column) { return "outer(" + column.name + ")"; },
                        [&](const auto&) { return children.at(0); },
                    },
                    expr.node);
}

std::string name_within(const ExprPtr& expr, ColumnIds& lambda_parameters) {
  if (expr->spelling) return expr->spelling();
  if (const auto* value = expr->as<Literal>()) return literal_name(value->value);
  if (const auto* column = expr->as<Attribute>()) {
    return lambda_parameters.contains(column->id) ? "namedlambdavariable()" : column->name;
  }
  const auto* lambda = expr->as<Lambda>();
  if (lambda != nullptr) lambda_parameters.merge(ids_of(lambda->parameters));
  Texts children;
  for (const ExprPtr& child : expr->children) children.push_back(name_within(child, lambda_parameters));
  if (lambda != nullptr) {
    children.resize(1 + lambda->parameters.size(), "namedlambdavariable()");
    return call_text("lambdafunction", children);
  }
  if (expr->is<Alias>()) return children[0] + " AS " + backquoted_if_needed(name_of(expr));
  if (expr->is<Call>() && expr->as<Call>()->function->implicit) return children[0];
  return common_text(*expr, children);
}

std::string numbered_name(const ExprPtr& named) {
  return fmt::format("{}#{}{}", name_of(named), std::to_underlying(id_of(named)),
                     named->type.is(TypeKind::Long) ? "L" : "");
}

}  // namespace

std::string pretty_name(const ExprPtr& expr) {
  ColumnIds lambda_parameters;
  return name_within(expr, lambda_parameters);
}

std::string plan_text(const ExprPtr& expr) {
  if (const auto* constant = expr->as<Literal>())
    return constant->value.is_null(0) ? "null" : shown_value(constant->value);
  if (expr->is<Attribute>()) return numbered_name(expr);
  Texts children;
  for (const ExprPtr& child : expr->children) children.push_back(plan_text(child));
  if (expr->is<Alias>()) return children[0] + " AS " + numbered_name(expr);
  if (const auto* lambda = expr->as<Lambda>()) {
    for (const ExprPtr& parameter : lambda->parameters)
      children.push_back("lambda " + numbered_name(parameter));
    return call_text("lambdafunction", children);
  }
  if (expr->is_call("cast") || expr->is_call("try_cast")) {
    return fmt::format("{}({} as {})", expr->as<Call>()->name, children[0], expr->type.simple_name());
  }
  if (expr->is_call("isnull") || expr->is_call("isnotnull"))
    return call_text(expr->as<Call>()->name, children);
  if (expr->is_call("not")) return "NOT " + children[0];
  if (expr->is_call("in"))
    return fmt::format("{} IN ({})", children[0], fmt::join(std::span(children).subspan(1), ","));
  return common_text(*expr, children);
}

}  // namespace firedrill
