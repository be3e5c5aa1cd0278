// Mirrors EliminateLimits, EliminateOffsets and OptimizeLimitZero.
#include "engine/optimizer/rewriting.hpp"

namespace firedrill::rules {
namespace {

// One Limit for `upper` over `lower`.
Limit combined_limit(const Limit& upper, const Limit& lower) {
  Limit both{upper.count, upper.offset + lower.offset, upper.global};
  if (lower.count)
    both.count =
        std::min(upper.count.value_or(INT64_MAX), std::max<std::int64_t>(*lower.count - upper.offset, 0));
  return both;
}

PlanPtr simplify_limit(const PlanPtr& plan) {
  const auto* limit = plan->as<Limit>();
  if (limit == nullptr) return plan;
  if (limit->count == 0) return empty_like(plan);
  const PlanPtr& child = plan->child();
  const std::optional<std::int64_t> rows = max_rows(child);
  if (limit->offset == 0 && (!limit->count || (rows && rows <= limit->count))) return child;
  const auto* lower = child->as<Limit>();
  if (lower == nullptr || lower->global != limit->global) return plan;
  return simplify_limit(make_plan(combined_limit(*limit, *lower), child->children()));
}

}  // namespace

PlanPtr eliminate_limits(const PlanPtr& plan, const Context& /*context*/) {
  return rewrite_up(plan, simplify_limit);
}

}  // namespace firedrill::rules
