// The order of the rules, after that of Spark's Optimizer.
#include "engine/optimizer/optimizer.hpp"

#include "engine/base/text.hpp"
#include "engine/optimizer/rules.hpp"

namespace firedrill::rules {
namespace {

struct Step {
  Rule* apply;
  std::string_view
      name{};  // As spark.sql.optimizer.excludedRules has it. None if the rule cannot be left out.
};

constexpr int kMostPasses = 100;

constexpr Step kFinishAnalysis[] = {
    {eliminate_analysis_nodes},  {compute_current_time},       {combine_unions, "CombineUnions"},
    {replace_set_operations},    {replace_deduplicate},        {pull_out_grouping_expressions},
    {pull_out_nondeterministic}, {rewrite_lateral_subqueries}, {rewrite_correlated_scalar_subqueries},
};

constexpr Step kLocalRelations[] = {
    {convert_to_local_relation, "ConvertToLocalRelation"},
    {propagate_empty_relations, "PropagateEmptyRelation"},
};

constexpr Step kOperators[] = {
    {collapse_project, "CollapseProject"},
    {push_projection_through_union, "PushProjectionThroughUnion"},
    {push_projection_through_limit, "PushProjectionThroughLimit"},
    {reorder_join, "ReorderJoin"},
    {eliminate_outer_join, "EliminateOuterJoin"},
    {push_down_predicates, "PushDownPredicates"},
    {limit_push_down, "LimitPushDown"},
    {column_pruning, "ColumnPruning"},
    {remove_noop_operators, "RemoveNoopOperators"},
    {collapse_repartition, "CollapseRepartition"},
    {collapse_window, "CollapseWindow"},
    {transpose_window, "TransposeWindow"},
    {eliminate_limits, "EliminateLimits"},
    {combine_unions, "CombineUnions"},
    {null_propagation, "NullPropagation"},
    {constant_folding, "ConstantFolding"},
    {boolean_simplification, "BooleanSimplification"},
    {like_simplification, "LikeSimplification"},
    {simplify_conditionals, "SimplifyConditionals"},
    {simplify_comparisons, "SimplifyBinaryComparison"},
    {unwrap_cast_in_comparison, "UnwrapCastInBinaryComparison"},
    {simplify_extract_value, "SimplifyExtractValueOps"},
    {prune_filters, "PruneFilters"},
    {remove_redundant_aggregates, "RemoveRedundantAggregates"},
};

constexpr Step kInferFilters[] = {
    {infer_filters_from_generate, "InferFiltersFromGenerate"},
    {infer_filters_from_constraints, "InferFiltersFromConstraints"},
    {push_extra_predicate_through_join, "PushExtraPredicateThroughJoin"},
};

// As in Spark, IN and EXISTS become joins only now, so no filter is inferred from them.
constexpr Step kLateRewrites[] = {
    {eliminate_sorts, "EliminateSorts"},
    {rewrite_predicate_subqueries},
    {eliminate_hints},
    {infer_window_group_limit, "InferWindowGroupLimit"},
};

constexpr Step kAroundPython[] = {
    {push_down_predicates, "PushDownPredicates"},
    {limit_push_down, "LimitPushDown"},
    {column_pruning, "ColumnPruning"},
    {collapse_project, "CollapseProject"},
    {remove_noop_operators, "RemoveNoopOperators"},
};

PlanPtr run_once(std::span<const Step> steps, PlanPtr plan, const Context& context) {
  std::set<std::string, std::less<>> excluded;
  for (const std::string& name :
       split(context.conf.find("spark.sql.optimizer.excludedRules").value_or(""), ','))
    excluded.emplace(trim(std::string_view(name).substr(name.rfind('.') + 1)));
  for (const Step& step : steps) {
    if (step.name.empty() || !excluded.contains(step.name)) plan = step.apply(plan, context);
  }
  return plan;
}

// One rule may undo another's step, so a pass can build new nodes and still change nothing.
bool same_plan(const PlanPtr& a, const PlanPtr& b) {
  if (a == b) return true;
  return !a->children().empty() && a->name() == b->name() && a->identity() == b->identity() &&
         std::ranges::equal(a->expressions(), b->expressions(), same_meaning) &&
         std::ranges::equal(a->children(), b->children(), same_plan);
}

PlanPtr run_until_stable(std::span<const Step> steps, PlanPtr plan, const Context& context) {
  for (int pass = 0; pass < kMostPasses; ++pass) {
    const PlanPtr before = std::exchange(plan, run_once(steps, plan, context));
    if (same_plan(before, plan)) break;
  }
  return plan;
}

PlanPtr run_operators_if_changed(std::span<const Step> steps, const PlanPtr& plan, const Context& context) {
  const PlanPtr changed = run_once(steps, plan, context);
  return changed == plan ? plan : run_until_stable(kOperators, changed, context);
}

}  // namespace

PlanPtr finish_analysis(const PlanPtr& plan, const Context& context) {
  return run_once(kFinishAnalysis, plan, context);
}

PlanPtr optimize_operators(const PlanPtr& plan, const Context& context) {
  PlanPtr result = run_until_stable(kLocalRelations, eliminate_hints(plan, context), context);
  result = run_until_stable(kOperators, result, context);
  result = run_operators_if_changed(kInferFilters, result, context);
  result = run_operators_if_changed(kLateRewrites, result, context);
  return run_until_stable(kLocalRelations, result, context);
}

}  // namespace firedrill::rules

firedrill::PlanPtr firedrill::optimize(const PlanPtr& plan, const Conf& conf, const EvalContext& context) {
  const rules::Context settings{conf, context};
  const PlanPtr simplified = rules::optimize_operators(rules::finish_analysis(plan, settings), settings);
  PlanPtr result = rules::extract_python_udfs(simplified, settings);
  if (result != simplified) result = rules::run_until_stable(rules::kAroundPython, result, settings);
  result = rules::optimize_subqueries(result, settings);

  // Rules tell columns apart by id, and may have dropped a Project that only respelled a name.
  if (std::ranges::equal(result->output(), plan->output(), {}, name_of, name_of)) return result;
  Exprs items;
  for (const ExprPtr& column : result->output())
    items.push_back(alias(column, name_of(plan->output()[items.size()])));
  return project(std::move(items), result);
}
