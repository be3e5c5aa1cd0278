// Mirrors OptimizeSubqueries, for the scalar subqueries that run as queries of their own.
#include "engine/optimizer/rewriting.hpp"

namespace firedrill::rules {

PlanPtr optimize_subqueries(const PlanPtr& plan, const Context& context) {
  return rewrite_expressions(plan, [&](const ExprPtr& expr) {
    if (!expr->is<Subquery>()) return expr;
    Expr optimized = *expr;
    PlanPtr& query = std::get<Subquery>(optimized.node).plan;
    query = optimize(query, context.conf, context.evaluation);
    return make_expr(std::move(optimized));
  });
}

}  // namespace firedrill::rules
