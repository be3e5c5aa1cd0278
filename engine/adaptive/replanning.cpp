// Mirrors the re-optimisation in Spark's AdaptiveSparkPlanExec, with its AQEOptimizer and
// SimpleCostEvaluator.
#include <algorithm>
#include <unordered_map>

#include "engine/adaptive/rules.hpp"
#include "engine/optimizer/optimizer.hpp"
#include "engine/planner/requirements.hpp"

namespace firedrill {
namespace {

using StartedParts = std::unordered_map<const Plan*, PhysicalPtr>;

// A stage fixes the plan of the logical node that it is part of: a final aggregate must match its partial
// one.
void find_started_parts(const PhysicalPtr& plan, const PhysicalPtr& above, StartedParts& parts) {
  const PhysicalPtr& owner = plan->logical ? plan : above;
  if (plan->is<QueryStage>() && owner) parts.emplace(owner->logical.get(), owner);
  for (const PhysicalPtr& child : plan->children) find_started_parts(child, owner, parts);
}

// How a cache is partitioned may be known only once it is built.
PhysicalPtr with_fresh_layout(const PhysicalPtr& plan) {
  return plan->is<QueryStage>() ? with_layout(plan->node, {}, plan->logical) : plan;
}

PlanPtr with_started_parts(const PlanPair& current) {
  StartedParts parts;
  find_started_parts(current.physical, nullptr, parts);
  return rewrite_down(current.logical, [&](const PlanPtr& plan) {
    const auto found = parts.find(plan.get());
    if (found == parts.end()) return plan;
    const auto* earlier = plan->as<StartedPlan>();
    return make_plan(StartedPlan{earlier != nullptr ? earlier->logical : plan,
                                 rewrite_up(found->second, with_fresh_layout)});
  });
}

// An upper bound on the rows that follows from a finished stage.
std::optional<std::int64_t> measured_row_bound(const PlanPtr& plan, const Conf& conf) {
  if (plan->is<StartedPlan>()) {
    const Statistics statistics = estimate(plan, conf);
    return statistics.measured ? statistics.rows : std::nullopt;
  }
  const auto* aggregate = plan->as<Aggregate>();
  const bool adds_no_rows = plan->is<Project>() || plan->is<Filter>() || plan->is<Sort>() ||
                            plan->is<Window>() || plan->is<Repartition>() ||
                            (aggregate != nullptr && !aggregate->keys.empty());
  return adds_no_rows ? measured_row_bound(plan->child(), conf) : std::nullopt;
}

PlanPtr without_idle_limit_or_sort(const PlanPtr& plan, const Conf& conf) {
  std::optional<std::int64_t> idle_up_to;
  if (const auto* limit = plan->as<Limit>(); limit != nullptr && limit->offset == 0)
    idle_up_to = limit->count;
  if (plan->is<Sort>()) idle_up_to = 1;
  if (!idle_up_to) return plan;
  const std::optional<std::int64_t> rows = measured_row_bound(plan->child(), conf);
  return rows && *rows <= *idle_up_to ? plan->child() : plan;
}

bool is_empty_stage(const PlanPtr& plan, const Conf& conf) {
  return plan->is<StartedPlan>() && measured_row_bound(plan, conf) == 0;
}

PlanPtr no_rows_like(const PlanPtr& plan) {
  return make_plan(LocalRelation{plan->output(), Batch::empty(schema_of(plan->output()))});
}

// The partitions that a program asks for last are kept, even if they are empty.
bool is_last_repartition(const PlanPtr& plan, bool at_root) {
  const auto* started = plan->as<StartedPlan>();
  return at_root && (started != nullptr ? started->logical : plan)->is<Repartition>();
}

// An empty stage is dropped only if some operator goes with it.
PlanPtr reoptimize(const PlanPtr& plan, bool at_root, const Conf& conf) {
  if (const auto* started = plan->as<StartedPlan>())
    return started->stage() == nullptr && is_empty_stage(plan, conf) ? no_rows_like(plan) : plan;
  const bool children_at_root = at_root && (plan->is<Project>() || plan->is<Filter>());
  Plans children;
  Plans emptied;
  for (const PlanPtr& before : plan->children()) {
    const PlanPtr& child = children.emplace_back(reoptimize(before, children_at_root, conf));
    const bool is_empty = is_empty_stage(child, conf) && !is_last_repartition(child, children_at_root);
    emptied.push_back(is_empty ? no_rows_like(child) : child);
  }
  if (!is_last_repartition(plan, at_root) && !plan->is<WriteFiles>()) {
    const PlanPtr candidate = with_children(plan, std::move(emptied));
    if (PlanPtr reduced = propagate_empty_relation(candidate); reduced != candidate) return reduced;
  }
  return without_idle_limit_or_sort(with_children(plan, std::move(children)), conf);
}

// A broadcast is of no use once its join is gone.
bool has_stray_broadcast(const PhysicalPtr& plan) {
  const auto* join = plan->as<JoinRows>();
  for (std::size_t index = 0; index < plan->children.size(); ++index) {
    const bool is_build_side = join != nullptr && join->build_left == (index == 0);
    if (!(is_build_side && is_broadcast(plan->child(index))) && has_stray_broadcast(plan->child(index)))
      return true;
  }
  return is_broadcast(plan);
}

std::pair<std::ptrdiff_t, std::ptrdiff_t> plan_cost(const PhysicalPtr& plan, bool forces_skew_splits) {
  const auto is_forced_split = [&](const PhysicalPlan& node) {
    return forces_skew_splits && node.is<JoinRows>() && node.as<JoinRows>()->skewed;
  };
  return {-std::ssize(find_nodes(plan, is_forced_split)),
          std::ssize(find_nodes(plan, &PhysicalPlan::is<Exchange>))};
}

}  // namespace

PlanPair replan(const PlanPair& current, const std::optional<Distribution>& result,
                const PlanningContext& context) {
  const Conf& conf = context.conf;
  const PlanPtr logical = reoptimize(with_started_parts(current), true, conf);
  PhysicalPtr physical = ensure_requirements(choose_operators(logical, context), result, conf);

  // A split join is no longer partitioned by its keys. If that matters above it, nothing is split.
  const bool forced = conf.flag("spark.sql.adaptive.forceOptimizeSkewedJoin");
  if (const PhysicalPtr split = split_skewed_joins(physical, conf); split != physical) {
    if (meets_requirements(split, result.value_or(Distribution{}), conf)) {
      physical = split;
    } else if (forced) {
      physical = ensure_requirements(split, result, conf);
    }
  }
  if (has_stray_broadcast(physical) && !has_stray_broadcast(current.physical)) return current;
  if (plan_cost(physical, forced) > plan_cost(current.physical, forced)) return current;
  return {logical, physical};
}

}  // namespace firedrill
