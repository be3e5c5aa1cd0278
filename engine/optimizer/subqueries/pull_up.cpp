// Mirrors PullupCorrelatedPredicates.
#include "engine/optimizer/rewriting.hpp"
#include "engine/optimizer/subqueries/decorrelation.hpp"

namespace firedrill::rules {
namespace {

// Moves the correlated parts of `condition` to `pulled`, and returns the others.
std::optional<Exprs> split_off_correlated(const ExprPtr& condition, Exprs& pulled) {
  Exprs rest;
  for (const ExprPtr& part : conjuncts(condition)) {
    const bool correlated = has_node<OuterReference>(part);
    if (correlated && (has_node<Subquery>(part) || has_node<PythonCall>(part) || !is_deterministic(part)))
      return std::nullopt;
    (correlated ? pulled : rest).push_back(part);
  }
  return rest;
}

std::optional<Decorrelated> pull_up_from_join(const PlanPtr& plan) {
  const Join& join = *plan->as<Join>();
  const bool left_only = join.type != JoinType::RightOuter && join.type != JoinType::FullOuter &&
                         !is_correlated(plan->child(1)) && !any_expression(plan, has_node<OuterReference>);
  if (!is_inner(join.type) && !left_only) return std::nullopt;
  const std::optional<Decorrelated> left = pull_up_conditions(plan->child(0));
  const std::optional<Decorrelated> right = pull_up_conditions(plan->child(1));
  if (!left || !right) return std::nullopt;
  Exprs conditions = left->conditions + right->conditions;
  const std::optional<Exprs> rest = split_off_correlated(join.condition, conditions);
  if (!rest) return std::nullopt;
  return Decorrelated{with_join(plan, join.type, conjunction(*rest), {left->plan, right->plan}), conditions};
}

}  // namespace

bool group_by_conditions(Aggregate& aggregate, Exprs& conditions) {
  for (ExprPtr& condition : conditions) {
    if (!condition->is_call("=") && !condition->is_call("<=>")) return false;
    Exprs sides = condition->children;
    if (has_node<OuterReference>(sides[0])) std::swap(sides[0], sides[1]);
    if (has_node<OuterReference>(sides[0]) || !references(sides[1]).empty()) return false;
    if (!has_meaning(aggregate.keys, sides[0])) aggregate.keys.push_back(sides[0]);
    condition = with_children(condition, {column_for(sides[0], aggregate.items), sides[1]});
  }
  return true;
}

std::optional<Decorrelated> pull_up_conditions(const PlanPtr& query) {
  if (!is_correlated(query)) return Decorrelated{query};
  if (query->is<Join>()) return pull_up_from_join(query);
  std::optional<Decorrelated> below =
      query->children().size() == 1 ? pull_up_conditions(query->child()) : std::nullopt;
  if (!below) return std::nullopt;
  auto& [input, conditions] = *below;
  if (const auto* node = query->as<Filter>()) {
    const std::optional<Exprs> rest = split_off_correlated(node->condition, conditions);
    return rest ? std::optional(Decorrelated{filter(*rest, input), conditions}) : std::nullopt;
  }
  if (any_expression(query, has_node<OuterReference>)) return std::nullopt;
  if (const auto* projection = query->as<Project>()) {
    ColumnIds needed = references(conditions);
    for (const ExprPtr& item : projection->items) needed.erase(id_of(item));
    return Decorrelated{project(projection->items + columns_among(input->output(), needed), input),
                        conditions};
  }
  if (const auto* node = query->as<Aggregate>()) {
    Aggregate aggregate = *node;
    // A column that dropDuplicates picks has its input's id, which a new key of that column would share.
    const bool ids_clash =
        !columns_among(filtered(node->items, has_aggregate), references(conditions)).empty();
    if (node->keys.empty() || ids_clash || !group_by_conditions(aggregate, conditions)) return std::nullopt;
    return Decorrelated{make_plan(std::move(aggregate), {input}), conditions};
  }
  if (const auto* node = query->as<Generate>())
    return Decorrelated{generate(node->generator, node->columns, input), conditions};
  const bool passes = query->is<Sort>() || query->is<Repartition>() || query->is<Hinted>();
  return passes ? std::optional(Decorrelated{with_children(query, {input}), conditions}) : std::nullopt;
}

}  // namespace firedrill::rules
