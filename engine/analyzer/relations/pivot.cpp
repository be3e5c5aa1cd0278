// PIVOT and UNPIVOT.
#include <fmt/format.h>

#include "engine/analyzer/errors.hpp"
#include "engine/analyzer/relations/relations.hpp"
#include "engine/expr/display.hpp"
#include "engine/expr/evaluator.hpp"
#include "engine/functions/cast/cast.hpp"

namespace firedrill::analysis {
namespace {

struct PivotValue {
  ExprPtr constant;  // Of the pivot column's type.
  std::string name;
};

PivotValue bind_pivot_value(const ast::ExpressionPtr& written, const DataType& type, const Environment& env) {
  const auto* named = written->as<ast::Alias>();
  const ExprPtr value = bind_constant(named != nullptr ? written->children[0] : written, env);
  if (!is_constant(value))
    fail_analysis("NON_LITERAL_PIVOT_VALUES",
                  fmt::format("Literal expressions required for pivot values, found {}.", in_quotes(value)));
  if (value->type.is_nested() != type.is_nested() && !value->type.is(TypeKind::Null)) {
    fail_analysis("PIVOT_VALUE_DATA_TYPE_MISMATCH",
                  fmt::format("Invalid pivot value {}: its type {} does not match the pivot column's, {}.",
                              in_quotes(value), in_quotes(value->type), in_quotes(type)));
  }
  const Column constant = evaluate_constant(value);
  const Column text = cast_column(constant, TypeKind::String, CastMode::Legacy, env.conf);
  return {literal(cast_column(constant, type, cast_mode(env.conf), env.conf)),
          named != nullptr ? named->names[0] : std::string(text.is_null(0) ? "null" : text.text(0))};
}

void check_pivot_aggregate(const ExprPtr& item, const Exprs& input) {
  Exprs calls;
  if (columns_among(input, references(lift_aggregates(item, {}, calls))).empty() &&
      !has_node<PythonCall>(item))
    return;
  if (has_node<PythonCall>(item))
    fail_analysis("UNSUPPORTED_FEATURE.PANDAS_UDAF_IN_PIVOT",
                  "The feature is not supported: A Python function in the PIVOT clause.");
  fail_analysis("", fmt::format("Aggregate expression required for pivot, but {} is not one.",
                                in_quotes(without_alias(item))));
}

Exprs other_columns(const Exprs& columns, const Exprs& used) {
  const ColumnIds read = references(used);
  return filtered(columns, [&](const ExprPtr& column) { return !read.contains(id_of(column)); });
}

DataType unpivoted_type(const Exprs& values, const Conf& conf) {
  if (values.empty())
    fail_analysis(
        "UNPIVOT_REQUIRES_VALUE_COLUMNS",
        "At least one value column needs to be specified for UNPIVOT, all columns specified as ids.");
  std::vector<DataType> types;
  for (const ExprPtr& value : values) types.push_back(value->type);
  const auto count = [&](TypeKind kind) { return std::ranges::count(types, kind, &DataType::kind); };
  const std::optional<DataType> type = common_type(types, conf);
  if (type &&
      (count(TypeKind::String) == 0 || count(TypeKind::String) + count(TypeKind::Null) == std::ssize(types)))
    return *type;
  fail_analysis("UNPIVOT_VALUE_DATA_TYPE_MISMATCH",
                fmt::format("Unpivot value columns must share a least common type, but {} do not.",
                            in_quotes(attributes_of(values))));
}

}  // namespace

PlanPtr bind_pivot(const ast::Pivot& node, const PlanPtr& input, const Environment& env) {
  Scope scope{env, input};
  const ExprPtr column = bind_expression(node.column, scope);
  if (!column->type.is_orderable())
    fail_analysis(
        "INCOMPARABLE_PIVOT_COLUMN",
        fmt::format("Invalid pivot column {}. Pivot columns must be comparable.", in_quotes(column)));
  const Exprs aggregates = bind_items(node.aggregates, scope).items;
  for (const ExprPtr& item : aggregates) check_pivot_aggregate(item, input->output());
  Exprs keys = node.keys ? bind_items(*node.keys, scope).items
                         : other_columns(input->output(), Exprs{column} + aggregates);
  PlanPtr plan = exposing(scope.plan, keys + aggregates + Exprs{column});

  // For numbers Spark first groups by the pivot column too, and then spreads the results out.
  const bool two_steps = std::ranges::all_of(aggregates, [](const ExprPtr& item) {
    return item->type.is_numeric() || item->type.is(TypeKind::Boolean);
  });
  const ExprPtr pivot = two_steps ? alias(column, "__pivot_col") : column;
  if (two_steps) {
    plan = make_plan(
        Aggregate{transformed(keys, without_alias) + Exprs{column}, keys + Exprs{pivot} + aggregates},
        {plan});
    keys = attributes_of(keys);
  }
  Exprs items = keys;
  for (const ast::ExpressionPtr& written : node.values) {
    const PivotValue value = bind_pivot_value(written, column->type, env);
    const ExprPtr matches = call("<=>", {two_steps ? attribute_of(pivot) : column, value.constant}, env.conf);
    for (const ExprPtr& item : aggregates) {
      const ExprPtr cell =
          rewrite_down(two_steps ? call("first", {attribute_of(item)}, env.conf) : without_alias(item),
                       [&](const ExprPtr& expr) {
                         return expr->is<AggregateCall>() ? with_aggregate_filter(expr, matches) : expr;
                       });
      items.push_back(alias(cell, aggregates.size() == 1 ? value.name : value.name + "_" + name_of(item)));
    }
  }
  return make_plan(Aggregate{transformed(keys, without_alias), std::move(items)}, {plan});
}

PlanPtr bind_unpivot(const ast::Unpivot& node, const PlanPtr& input, const Environment& env) {
  Scope scope{env, input};
  Exprs ids = node.ids ? bind_items(*node.ids, scope).items : Exprs{};
  const Exprs values =
      node.values ? bind_items(*node.values, scope).items : other_columns(input->output(), ids);
  if (!node.ids) ids = other_columns(input->output(), values);
  const DataType type = unpivoted_type(values, env.conf);

  const PlanPtr named = select_without_aggregates({ids + values}, exposing(scope.plan, ids + values));
  Exprs projections;
  for (const ExprPtr& value : values) {
    projections = std::move(projections) + attributes_of(ids) +
                  Exprs{string_literal(name_of(value)), implicit_cast(attribute_of(value), type, env.conf)};
  }
  const ExprPtr value =
      new_attribute({node.value_column, type, std::ranges::any_of(values, &Expr::nullable)});
  const Exprs columns =
      attributes_of(ids) + Exprs{new_attribute({node.name_column, TypeKind::String, false}), value};
  const PlanPtr rows = make_plan(Expand{std::move(projections), columns}, {named});
  return node.include_nulls ? rows : filter({call("isnotnull", {value})}, rows);
}

}  // namespace firedrill::analysis
