#pragma once

#include <functional>
#include <map>
#include <set>

#include "engine/expr/expr.hpp"

// Reads and rewrites expression trees. None of it enters a subquery's plan.
namespace firedrill {

using ColumnIds = std::set<ColumnId>;
using ExprRewrite = std::function<ExprPtr(const ExprPtr&)>;  // Returns its argument to keep it.

// The children must keep their types. Returns `expr` itself if they are the same.
ExprPtr with_children(const ExprPtr& expr, Exprs children);
ExprPtr rewrite_up(const ExprPtr& expr, const ExprRewrite& rewrite);
// Does not look inside what `rewrite` has replaced.
ExprPtr rewrite_down(const ExprPtr& expr, const ExprRewrite& rewrite);
// Replaces attributes.
ExprPtr substitute(const ExprPtr& expr, const std::map<ColumnId, ExprPtr>& replacements);

void for_each_node(const ExprPtr& expr, const std::function<void(const ExprPtr&)>& visit);  // Top down.
bool any_node(const ExprPtr& expr, const std::function<bool(const Expr&)>& test);
template <class Node>
bool has_node(const ExprPtr& expr) {
  return any_node(expr, [](const Expr& node) { return node.is<Node>(); });
}

ColumnIds references(const ExprPtr& expr);  // The input columns that it reads.
ColumnIds references(const Exprs& exprs);
ColumnIds ids_of(const Exprs& named);
bool is_subset(const ColumnIds& part, const ColumnIds& whole);

const ExprPtr& without_alias(const ExprPtr& expr);
bool is_deterministic(const ExprPtr& expr);
bool is_constant(const ExprPtr& expr);  // Spark's `foldable`.
bool can_fail(const ExprPtr& expr);     // On some row, at run time.
// Whether both always give the same value. Names, aliases and origins do not matter.
bool same_meaning(const ExprPtr& a, const ExprPtr& b);

}  // namespace firedrill
