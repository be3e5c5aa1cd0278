// Filters, sorts and repartitions. They may use columns and aggregates that their input does not give: those
// are handed up from below, and dropped again afterwards.
#include <fmt/format.h>

#include "engine/analyzer/errors.hpp"
#include "engine/analyzer/relations/relations.hpp"
#include "engine/expr/display.hpp"
#include "engine/functions/cast/cast.hpp"

namespace firedrill::analysis {
namespace {

Scope scope_above(const PlanPtr& input, const Environment& env) {
  Scope scope{.env = env, .plan = input, .looks_below = true};
  if (const PlanPtr below = aggregate_below(input)) scope.grouping = Grouping::of(below);
  return scope;
}

PlanPtr with_node_replaced(const PlanPtr& plan, const PlanPtr& node, const PlanPtr& replacement) {
  return plan == node ? replacement
                      : with_children(plan, {with_node_replaced(plan->child(), node, replacement)});
}

// The scope's input, widened so that `exprs` can be computed over it.
PlanPtr input_for(Exprs& exprs, const Scope& scope) {
  const PlanPtr below = scope.grouping ? aggregate_below(scope.plan) : nullptr;
  const bool has_all = is_subset(references(exprs), ids_of(scope.plan->output())) &&
                       std::ranges::none_of(exprs, has_aggregate);
  if (!below || has_all) return exposing(scope.plan, exprs);

  Aggregate widened = *below->as<Aggregate>();
  for (ExprPtr& expr : exprs)
    expr = lift_aggregates(scope.grouping->over_keys(expr), widened.keys, widened.items);
  const PlanPtr input = exposing(below->child(), widened.items);
  if (!is_subset(references(widened.items), ids_of(input->output()))) {
    fail_analysis("UNSUPPORTED_EXPR_FOR_OPERATOR",
                  fmt::format("The aggregate function in {} reads a column that is itself aggregated.",
                              in_quotes(widened.items.back())));
  }
  const bool grew = widened.items.size() > below->output().size();
  PlanPtr plan =
      grew ? with_node_replaced(scope.plan, below, make_plan(std::move(widened), {input})) : scope.plan;
  plan = exposing(plan, exprs);
  for (const ExprPtr& column : columns_among(input->output(), references(exprs))) {
    if (!find_column(plan->output(), id_of(column)))
      fail_unresolved_column({name_of(column)}, scope.plan->output());
  }
  return plan;
}

ExprPtr column_at(int position, const Exprs& columns) {
  if (position >= 1 && position <= std::ssize(columns)) return columns[position - 1];
  fail_analysis("ORDER_BY_POS_OUT_OF_RANGE",
                fmt::format("ORDER BY position {} is not in select list (valid range is [1, {}]).", position,
                            columns.size()));
}

Exprs bind_sort_keys(const ast::Sort& node, Scope& scope) {
  const Exprs columns = scope.plan->output();
  Exprs keys;
  for (const ast::ExpressionPtr& key : node.keys) {
    const SortKey order = key->as<SortKey>() != nullptr ? *key->as<SortKey>() : SortKey{};
    if (node.by_all)
      return transformed(columns, [&](const ExprPtr& column) { return sort_key(column, order); });
    const auto* ordinal = (key->as<SortKey>() != nullptr ? key->children[0] : key)->as<ast::Ordinal>();
    keys.push_back(ordinal != nullptr ? sort_key(column_at(ordinal->position, columns), order)
                                      : bind_sort_key(key, scope));
  }
  return keys;
}

}  // namespace

PlanPtr bind_filter(const ast::ExpressionPtr& condition, const PlanPtr& input, const Environment& env,
                    bool is_having) {
  Scope scope = scope_above(input, env);
  scope.keys_first = is_having;
  ExprPtr bound = bind_expression(condition, scope);
  refuse_windows(bound, is_having ? "HAVING" : "WHERE");
  refuse_generators(bound);
  if (!scope.grouping) refuse_aggregates(bound, "WHERE");
  if (is_having) bound = implicit_cast(bound, TypeKind::Boolean, env.conf);
  if (!bound->type.is(TypeKind::Boolean)) {
    fail_mismatch("FILTER_NOT_BOOLEAN", pretty_name(bound),
                  fmt::format("Filter expression {} of type {} is not a boolean.", in_quotes(bound),
                              in_quotes(bound->type)));
  }
  Exprs conditions{bound};
  const PlanPtr widened = input_for(conditions, scope);
  return project_if_needed(input->output(), filter(conditions, widened));
}

PlanPtr bind_sort(const ast::Sort& node, const PlanPtr& input, const Environment& env) {
  Scope scope = scope_above(input, env);
  Exprs keys = bind_sort_keys(node, scope);
  for (const ExprPtr& key : keys) {
    require_orderable(key);
    refuse_windows(key, "Sort");
    refuse_generators(key);
    if (!scope.grouping) refuse_aggregates(key, "Sort");
  }
  const PlanPtr plan = input_for(keys, scope);
  return project_if_needed(input->output(), make_plan(Sort{std::move(keys), node.global}, {plan}));
}

PlanPtr bind_repartition(const ast::Repartition& node, const PlanPtr& input, const Environment& env) {
  if (node.partitions && *node.partitions < 1) {
    fail(ErrorClass::IllegalArgument, "",
         fmt::format("requirement failed: Number of partitions ({}) must be positive.", *node.partitions));
  }
  Scope scope = scope_above(input, env);
  Exprs keys;
  for (const ast::ExpressionPtr& key : node.keys) {
    keys.push_back(node.kind == Repartition::Kind::Range ? bind_sort_key(key, scope)
                                                         : bind_expression(key, scope));
    refuse_aggregates(keys.back(), "Repartition");
    refuse_windows(keys.back(), "Repartition");
    refuse_generators(keys.back());
  }
  const PlanPtr plan = input_for(keys, scope);
  return project_if_needed(input->output(),
                           make_plan(Repartition{node.kind, node.partitions, std::move(keys)}, {plan}));
}

}  // namespace firedrill::analysis
