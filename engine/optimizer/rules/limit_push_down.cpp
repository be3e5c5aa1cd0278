// Mirrors LimitPushDown: each partition below a union, an outer join or a Python UDF needs only so many rows.
#include "engine/optimizer/rewriting.hpp"
#include "engine/plan/physical.hpp"

namespace firedrill::rules {
namespace {

bool has_at_most(const PlanPtr& plan, std::int64_t rows) {  // In each partition.
  if (const auto* limit = plan->as<Limit>(); limit != nullptr && limit->count && *limit->count <= rows)
    return true;
  if (plan->is<Project>() || plan->is<Filter>()) return has_at_most(plan->child(), rows);
  return max_rows(plan).value_or(INT64_MAX) <= rows;
}

// Whether that many rows of this input are enough for as many of the node's.
bool can_limit_input(const PlanPtr& plan, std::size_t input) {
  using enum JoinType;
  const auto* join = plan->as<Join>();
  if (join == nullptr) return plan->is<Union>() || plan->is<EvalPython>();
  if (join->type == (input == 0 ? LeftOuter : RightOuter)) return true;
  return !join->condition && join->type != FullOuter && join->type != Existence;
}

PlanPtr with_limited_inputs(const PlanPtr& plan, std::int64_t rows) {
  if (plan->is<Project>())
    return all_deterministic(plan->expressions())
               ? with_children(plan, {with_limited_inputs(plan->child(), rows)})
               : plan;
  Plans children = plan->children();
  for (std::size_t input = 0; input < children.size(); ++input) {
    if (can_limit_input(plan, input) && !has_at_most(children[input], rows))
      children[input] = make_plan(Limit{.count = rows, .global = false}, {children[input]});
  }
  return with_children(plan, std::move(children));
}

PlanPtr push_limit(const PlanPtr& plan) {
  const auto* limit = plan->as<Limit>();
  if (limit == nullptr || !limit->count) return plan;
  const PlanPtr& child = plan->child();
  const std::int64_t rows = *limit->count + limit->offset;
  if (const auto* aggregate = child->as<Aggregate>();
      aggregate != nullptr && rows == 1 && limit->global && only_groups(*aggregate))
    return with_children(plan, {project(aggregate->items, child->child())});  // Any row is a group.
  return with_children(plan, {with_limited_inputs(child, rows)});
}

}  // namespace

PlanPtr limit_push_down(const PlanPtr& plan, const Context& /*context*/) {
  return rewrite_down(plan, push_limit);
}

}  // namespace firedrill::rules
