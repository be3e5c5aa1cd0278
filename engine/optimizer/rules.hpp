#pragma once

#include "engine/analyzer/nodes.hpp"
#include "engine/analyzer/trees.hpp"
#include "engine/optimizer/optimizer.hpp"

// Each rule takes a whole plan and returns it, or a better one with the same columns. Each is in the file of
// its name under rules/; optimizer.cpp says in which order they run.
namespace firedrill::rules {

struct Context {
  const Conf& conf;
  const EvalContext& evaluation;
};
using Rule = PlanPtr(const PlanPtr&, const Context&);

// What must happen before a plan can run.
Rule eliminate_analysis_nodes, compute_current_time, replace_set_operations, replace_deduplicate,
    pull_out_grouping_expressions, pull_out_nondeterministic, rewrite_correlated_scalar_subqueries,
    rewrite_lateral_subqueries, rewrite_predicate_subqueries, optimize_subqueries, eliminate_hints,
    extract_python_udfs;

// Expressions.
Rule constant_folding, null_propagation, boolean_simplification, simplify_conditionals, simplify_comparisons,
    like_simplification, simplify_extract_value, unwrap_cast_in_comparison;

// Operators.
Rule collapse_project, collapse_repartition, collapse_window, column_pruning, combine_unions,
    convert_to_local_relation, eliminate_limits, eliminate_outer_join, eliminate_sorts,
    infer_filters_from_constraints, infer_filters_from_generate, infer_window_group_limit, limit_push_down,
    propagate_empty_relations, prune_filters, push_down_predicates, push_extra_predicate_through_join,
    push_projection_through_limit, push_projection_through_union, remove_noop_operators,
    remove_redundant_aggregates, reorder_join, transpose_window;

// The stages of optimize(), which a subquery's plan goes through on its own.
Rule finish_analysis, optimize_operators;

}  // namespace firedrill::rules
