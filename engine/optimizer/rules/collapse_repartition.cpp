// Mirrors CollapseRepartition and OptimizeRepartition: of two repartitions in a row, only the last counts.
#include "engine/optimizer/rewriting.hpp"

namespace firedrill::rules {
namespace {

PlanPtr without_earlier_repartition(const PlanPtr& plan, const Conf& conf) {
  using enum Repartition::Kind;
  const auto* upper = plan->as<Repartition>();
  if (upper == nullptr) return plan;
  const PlanPtr& child = plan->child();
  if (upper->kind == Shuffle && !upper->partitions && !upper->keys.empty() &&
      std::ranges::all_of(upper->keys, is_constant))
    return make_plan(Repartition{Shuffle, 1, upper->keys}, {child});
  if (const auto* sort = child->as<Sort>()) {
    const bool order_is_lost = upper->kind == Rebalance || (sort->global && !upper->keys.empty());
    return order_is_lost ? with_children(plan, child->children()) : plan;
  }
  const auto* lower = child->as<Repartition>();
  if (lower == nullptr || (lower->kind == Rebalance && upper->kind != Rebalance)) return plan;
  if (upper->kind != Coalesce || lower->kind == Coalesce) {
    const bool keeps_fewer = upper->kind == Coalesce && lower->partitions < upper->partitions;
    return keeps_fewer ? child : with_children(plan, child->children());
  }
  return upper->partitions >= lower->partitions.value_or(conf.integer("spark.sql.shuffle.partitions")) ? child
                                                                                                       : plan;
}

}  // namespace

PlanPtr collapse_repartition(const PlanPtr& plan, const Context& context) {
  return rewrite_up(plan,
                    [&](const PlanPtr& node) { return without_earlier_repartition(node, context.conf); });
}

}  // namespace firedrill::rules
