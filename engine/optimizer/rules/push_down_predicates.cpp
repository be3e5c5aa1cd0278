// Mirrors PushDownPredicates: a filter runs as early as it can, so a later filter can remove a bad row before
// an earlier step sees it. Conditions keep their order, which decides whether one guards another.
#include "engine/optimizer/constraints.hpp"
#include "engine/optimizer/rewriting.hpp"
#include "engine/plan/physical.hpp"

namespace firedrill::rules {
namespace {

// Takes out of `conditions`, and returns, the deterministic ones that pass the test.
Exprs take_conditions(Exprs& conditions, const std::function<bool(const ExprPtr&)>& test) {
  Exprs taken;
  Exprs rest;
  for (const ExprPtr& condition : conditions)
    (is_deterministic(condition) && test(condition) ? taken : rest).push_back(condition);
  conditions = std::move(rest);
  return taken;
}

Exprs take_within(Exprs& conditions, const Exprs& columns) {
  const ColumnIds ids = ids_of(columns);
  return take_conditions(conditions,
                         [&](const ExprPtr& condition) { return is_subset(references(condition), ids); });
}

Exprs take_all(Exprs& conditions) {
  return take_conditions(conditions, [](const ExprPtr&) { return true; });
}

// Each of these takes what it can out of `conditions`, and returns the node with them applied below.
PlanPtr push_into_join(const PlanPtr& plan, Exprs& conditions) {
  using enum JoinType;
  const Join& join = *plan->as<Join>();
  const auto take_for = [&](std::size_t side, bool allowed) {
    return filter(allowed ? take_within(conditions, plan->child(side)->output()) : Exprs{},
                  plan->child(side));
  };
  const PlanPtr left = take_for(0, join.type != RightOuter && join.type != FullOuter);
  const PlanPtr right = take_for(1, is_inner(join.type) || join.type == RightOuter);
  const Exprs both =
      is_inner(join.type) ? take_conditions(conditions, std::not_fn(has_node<Subquery>)) : Exprs{};
  if (both.empty()) return with_children(plan, {left, right});
  return with_join(plan, join.type, conjunction(both + conjuncts(join.condition)), {left, right});
}

PlanPtr push_into_union(const PlanPtr& plan, Exprs& conditions) {
  const Exprs taken = take_all(conditions);
  Plans children;
  for (const PlanPtr& child : plan->children())
    children.push_back(filter(substitute(taken, by_position(plan->output(), child->output())), child));
  return with_children(plan, std::move(children));
}

PlanPtr push_through_items(const PlanPtr& plan, const Exprs& items, Exprs& conditions) {
  Exprs rest = conditions;
  const Exprs taken = take_within(rest, items);
  const Exprs inlined = substitute(taken, definitions(items));
  if (inlined != taken && !is_modest(inlined)) return plan;
  conditions = std::move(rest);
  return with_children(plan, {filter(inlined, plan->child())});
}

PlanPtr push_into(const PlanPtr& plan, Exprs& conditions) {
  if (plan->is<Join>()) return push_into_join(plan, conditions);
  if (plan->is<Union>()) return push_into_union(plan, conditions);
  if (plan->children().empty() || !all_deterministic(plan->expressions())) return plan;
  if (const auto* lower = plan->as<Filter>())
    return filter(Conditions(conjuncts(lower->condition) + take_all(conditions)).list(), plan->child());
  if (const auto* projection = plan->as<Project>())
    return push_through_items(plan, projection->items, conditions);
  if (const auto* aggregate = plan->as<Aggregate>())
    return aggregate->keys.empty()
               ? plan
               : push_through_items(plan, filtered(aggregate->items, std::not_fn(has_aggregate)), conditions);
  if (const auto* window = plan->as<Window>())
    return push_through_items(plan, filtered(window->partition_by, &Expr::is<Attribute>), conditions);
  const bool passes = plan->is<Sort>() || plan->is<Repartition>() || plan->is<Generate>() ||
                      plan->is<Expand>() || plan->is<EvalPython>();
  return passes
             ? with_children(plan, {filter(take_within(conditions, plan->child()->output()), plan->child())})
             : plan;
}

// A part of the ON condition can filter a side whose unmatched rows are discarded.
PlanPtr push_join_condition(const PlanPtr& plan) {
  using enum JoinType;
  const Join& join = *plan->as<Join>();
  Exprs conditions = conjuncts(join.condition);
  const auto take_for = [&](std::size_t side, bool allowed) {
    return filter(allowed ? take_within(conditions, plan->child(side)->output()) : Exprs{},
                  plan->child(side));
  };
  const PlanPtr left = take_for(0, is_inner(join.type) || join.type == LeftSemi || join.type == RightOuter);
  const PlanPtr right = take_for(1, join.type != RightOuter && join.type != FullOuter);
  if (left == plan->child(0) && right == plan->child(1)) return plan;
  return with_join(plan, join.type, conjunction(conditions), {left, right});
}

PlanPtr push_predicates(const PlanPtr& plan) {
  if (plan->is<Join>()) return push_join_condition(plan);
  if (!plan->is<Filter>()) return plan;
  // A stack of filters is merged in one go, lowest first.
  std::vector<Exprs> layers{conjuncts(plan->as<Filter>()->condition)};
  PlanPtr child = plan->child();
  for (; child->is<Filter>() && all_deterministic(layers.back()) && all_deterministic(child->expressions());
       child = child->child())
    layers.push_back(conjuncts(child->as<Filter>()->condition));
  Exprs conditions;
  for (const Exprs& layer : layers | std::views::reverse) conditions = std::move(conditions) + layer;
  if (layers.size() > 1) conditions = Conditions(conditions).list();

  const std::size_t count = conditions.size();
  const PlanPtr below = push_into(child, conditions);
  if (conditions.size() == count) return layers.size() == 1 ? plan : filter(conditions, child);
  return filter(conditions, below);
}

}  // namespace

PlanPtr push_down_predicates(const PlanPtr& plan, const Context& /*context*/) {
  return rewrite_down(plan, push_predicates);
}

}  // namespace firedrill::rules
