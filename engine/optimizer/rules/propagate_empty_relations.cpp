// Mirrors PropagateEmptyRelation: what cannot give a row is not run.
#include "engine/optimizer/rewriting.hpp"

namespace firedrill::rules {
namespace {

PlanPtr padded_with_nulls(const PlanPtr& join, const PlanPtr& side) {
  return project(
      transformed(join->output(),
                  [&](const ExprPtr& column) {
                    return reads_only(column, side) ? column : redefined(column, null_literal(column->type));
                  }),
      side);
}

PlanPtr join_with_empty_side(const PlanPtr& plan) {
  using enum JoinType;
  const Join& join = *plan->as<Join>();
  const PlanPtr& left = plan->child(0);
  const PlanPtr& right = plan->child(1);
  const bool nothing_matches = join.condition && (is_false(join.condition) || is_null(join.condition));
  if (!is_empty_relation(left) && !is_empty_relation(right) && (!nothing_matches || join.type == FullOuter))
    return plan;
  if (!is_empty_relation(left)) {
    if (join.type == LeftAnti) return left;
    if (join.type == LeftOuter || join.type == FullOuter) return padded_with_nulls(plan, left);
    if (join.type == Existence)
      return project(left->output() + Exprs{redefined(join.exists, boolean_literal(false))}, left);
  }
  const bool keeps_right = !is_empty_relation(right) && (join.type == RightOuter || join.type == FullOuter);
  return keeps_right ? padded_with_nulls(plan, right) : empty_like(plan);
}

PlanPtr union_without_empty_inputs(const PlanPtr& plan) {
  Plans inputs = plan->children();
  if (std::erase_if(inputs, is_empty_relation) == 0) return plan;
  if (inputs.empty()) return empty_like(plan);
  Exprs items;
  for (const ExprPtr& column : plan->output())
    items.push_back(redefined(column, inputs[0]->output()[items.size()]));
  inputs[0] = project_if_needed(std::move(items), inputs[0]);
  return inputs.size() == 1 ? inputs[0] : make_plan(Union{}, std::move(inputs));
}

// A repartition at the top still decides how many partitions the result has.
PlanPtr below_last_repartition(const PlanPtr& plan) {
  if (plan->is<Repartition>())
    return with_children(plan, {rewrite_up(plan->child(), propagate_empty_relation)});
  if (!plan->is<Project>() && !plan->is<Filter>()) return rewrite_up(plan, propagate_empty_relation);
  return propagate_empty_relation(with_children(plan, {below_last_repartition(plan->child())}));
}

}  // namespace

PlanPtr propagate_empty_relations(const PlanPtr& plan, const Context& /*context*/) {
  return below_last_repartition(plan);
}

}  // namespace firedrill::rules

firedrill::PlanPtr firedrill::propagate_empty_relation(const PlanPtr& plan) {
  if (plan->is<Join>()) return rules::join_with_empty_side(plan);
  if (plan->is<Union>()) return rules::union_without_empty_inputs(plan);
  if (plan->children().size() != 1 || !rules::is_empty_relation(plan->child())) return plan;
  const bool may_give_rows =
      plan->is<MapInPython>() || (plan->is<Aggregate>() && plan->as<Aggregate>()->keys.empty());
  return may_give_rows ? plan : rules::empty_like(plan);
}
