#include "engine/execution/query.hpp"

#include <algorithm>

#include "engine/execution/stage_jobs.hpp"
#include "engine/planner/requirements.hpp"
#include "engine/planner/reuse_key.hpp"

namespace firedrill {
namespace {

bool calls_for_adaptation(const PhysicalPlan& plan) {
  const auto needs_distribution = [](const InputNeed& need) {
    return need.distribution.kind != Distribution::Kind::Any;
  };
  return plan.is<Exchange>() || std::ranges::any_of(input_needs(plan), needs_distribution) ||
         std::ranges::any_of(plan.node->expressions(), has_node<Subquery>) ||
         (plan.is<CachedRelation>() && plan.as<CachedRelation>()->data->is_adaptive());
}

bool is_unfinished(const PhysicalPlan& plan) {
  return plan.is<Exchange>() || plan.is<BroadcastExchange>() ||
         (plan.is<QueryStage>() && !plan.as<QueryStage>()->is_finished());
}

StageOutputs unfinished_stages(const PhysicalPtr& plan) {
  StageOutputs stages;
  for (const PhysicalPtr& node : find_nodes(plan, is_unfinished)) {
    if (const auto* stage = node->as<QueryStage>()) stages.push_back(stage->result);
  }
  return stages;
}

}  // namespace

QueryScope::QueryScope(Runtime& runtime, IdCounters& counters)
    : jobs(runtime.jobs),
      ids(counters),
      setting{runtime.conf, runtime.files, runtime.jobs.now_micros()},
      planning{runtime.conf, [this] { return jobs.default_parallelism(); }} {}

QueryScope::~QueryScope() = default;

QueryScope::NestedQuery& QueryScope::subquery(const PlanPtr& optimized) {
  const auto [entry, is_new] = subqueries.try_emplace(fingerprint(optimized));
  if (is_new) entry->second.id = static_cast<int>(subqueries.size());
  if (!entry->second.query)
    entry->second.query = std::make_unique<Query>(*this, optimized, Query::Role::Subquery);
  return entry->second;
}

Query::Query(QueryScope& scope, const PlanPtr& optimized, Role role)
    : scope_(scope), role_(role), optimized_(prepare_for_planning(optimized, scope.conf())) {
  const PhysicalPtr operators = choose_operators(optimized_, scope.planning);
  adaptive_ = scope.conf().flag("spark.sql.adaptive.enabled") &&
              (role == Role::Subquery || !find_nodes(operators, calls_for_adaptation).empty());
  promised_ = adaptive_ && role != Role::Subquery ? promised_distribution(operators) : Distribution{};
  initial_ = ensure_requirements(operators, promised_, scope.conf());
  current_ = {optimized_, initial_};
  if (adaptive_) return;
  current_.physical = rewrite_up(initial_, std::bind_front(&Query::as_stage_if_ready, this));
  final_ = true;
}

const PhysicalPtr& Query::final_plan() {
  if (final_) return current_.physical;
  try {
    run_adaptively();
  } catch (const SparkError&) {
    cancel_stages(scope_);
    throw;
  }
  if (role_ != Role::Cached)
    current_.physical = adapt_reads(current_.physical, promised_.value_or(Distribution{}), scope_.planning);
  final_ = true;
  if (scope_.on_plan_change) scope_.on_plan_change();
  return current_.physical;
}

PhysicalPtr Query::as_stage_if_ready(const PhysicalPtr& plan) {
  const bool is_exchange = plan->is<Exchange>() || plan->is<BroadcastExchange>();
  if (!is_exchange && !(adaptive_ && plan->is<CachedRelation>())) return plan;
  if (adaptive_ && is_exchange && !find_nodes(plan->child(), is_unfinished).empty()) return plan;

  const bool reusable = !is_exchange || scope_.conf().flag("spark.sql.exchange.reuse");
  std::shared_ptr<StageOutput>& result =
      scope_.stages[reusable ? reuse_key(plan->node) : std::to_string(scope_.stages.size())];
  const bool reused = result != nullptr;
  if (!reused) {
    const auto adapt = [&](const PhysicalPtr& input) { return adapt_reads(input, {}, scope_.planning); };
    result = std::make_shared<StageOutput>(static_cast<int>(scope_.stages.size()),
                                           adaptive_ ? map_children(plan, adapt) : plan);
  }
  return make_physical(QueryStage{stage_count_++, plan, result, reused && is_exchange}, {},
                       plan->logical || !is_exchange ? plan->logical : plan->child()->logical);
}

void Query::run_adaptively() {
  while (true) {
    const int stages_before = stage_count_;
    current_.physical = rewrite_up(current_.physical, std::bind_front(&Query::as_stage_if_ready, this));
    const StageOutputs stages = unfinished_stages(current_.physical);
    if (stages.empty()) return;
    if (stage_count_ > stages_before && scope_.on_plan_change) scope_.on_plan_change();
    finish_any_stage(scope_, stages);
    current_ = replan(current_, promised_, scope_.planning);
  }
}

}  // namespace firedrill
