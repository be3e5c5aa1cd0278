#pragma once

#include "engine/optimizer/rules.hpp"

// What several rules need.
namespace firedrill::rules {

// Applies `rewrite` to every part of every expression of the plan, bottom up.
PlanPtr rewrite_expressions(const PlanPtr& plan, const ExprRewrite& rewrite);
bool any_expression(const PlanPtr& node, const std::function<bool(const ExprPtr&)>& test);  // Of this node.

bool is_true(const ExprPtr& expr);  // The literal.
bool is_false(const ExprPtr& expr);
bool is_null(const ExprPtr& expr);
bool is_inner(JoinType type);
bool all_deterministic(const Exprs& exprs);
bool reads_only(const ExprPtr& expr, const PlanPtr& plan);

Replacements definitions(const Exprs& items);  // What each Alias stands for.
// Whether expressions are small enough to be built by inlining. It keeps a long chain of steps from growing
// exponentially, or deeper than the stack.
bool is_modest(const Exprs& exprs);
// The items of a Project, computed from what `replacements` says their inputs are.
Exprs inline_into(const Exprs& items, const Replacements& replacements);

std::optional<std::int64_t> max_rows(const PlanPtr& plan);  // None if no bound is known.
PlanPtr empty_like(const PlanPtr& plan);
bool is_empty_relation(const PlanPtr& plan);
PlanPtr with_join(const PlanPtr& plan, JoinType type, const ExprPtr& condition,
                  Plans children);                    // Keeps its hints.
bool only_groups(const Aggregate& aggregate);         // It has keys and no aggregate function.
bool ignores_duplicates(const Aggregate& aggregate);  // Repeating input rows would change nothing.
bool is_unique_on(const PlanPtr& plan, const ColumnIds& columns);

// Has `compute` make a column of its `input` for each part of the node's expressions that `is_wanted`,
// innermost first, and makes the node read those columns. The result has the node's columns.
using ComputeColumn = std::function<ExprPtr(const ExprPtr& part, PlanPtr& input)>;
PlanPtr compute_below(const PlanPtr& node, const std::function<bool(const Expr&)>& is_wanted,
                      const ComputeColumn& compute);

}  // namespace firedrill::rules
