// Mirrors PullOutGroupingExpressions, RemoveLiteralFromGroupExpressions and
// RemoveRepetitionFromGroupExpressions. Once every key is a column, no rule can rewrite an item so that it
// stops matching its key.
#include "engine/optimizer/rewriting.hpp"

namespace firedrill::rules {
namespace {

PlanPtr with_plain_keys(const PlanPtr& plan) {
  const auto* aggregate = plan->as<Aggregate>();
  if (aggregate == nullptr || aggregate->keys.empty()) return plan;
  Exprs written = distinct_meanings(filtered(aggregate->keys, std::not_fn(is_constant)));
  if (written.empty()) written = {integer_literal(0)};

  Exprs computed;
  const Exprs keys = transformed(written, [&](const ExprPtr& key) {
    return key->is<Attribute>() ? key
                                : attribute_of(computed.emplace_back(alias(key, "_groupingexpression")));
  });
  if (keys == aggregate->keys) return plan;
  const std::function<ExprPtr(const ExprPtr&)> over_keys = [&](const ExprPtr& expr) {
    if (is_aggregate_call(*expr) || is_constant(expr)) return expr;
    for (const ExprPtr& key : computed) {
      if (!expr->is<Alias>() && same_meaning(key, expr)) return attribute_of(key);
    }
    return with_children(expr, transformed(expr->children, over_keys));
  };
  return make_plan(Aggregate{keys, transformed(aggregate->items, over_keys)},
                   {project_if_needed(plan->child()->output() + computed, plan->child())});
}

}  // namespace

PlanPtr pull_out_grouping_expressions(const PlanPtr& plan, const Context& /*context*/) {
  return rewrite_up(plan, with_plain_keys);
}

}  // namespace firedrill::rules
