// Mirrors ComputeCurrentTime: the time is one constant for the whole query, so it can prune partitions.
#include "engine/expr/evaluator.hpp"
#include "engine/optimizer/rewriting.hpp"

namespace firedrill::rules {

PlanPtr compute_current_time(const PlanPtr& plan, const Context& context) {
  static const std::set<std::string_view> kClocks{"current_timestamp", "now", "current_date", "curdate",
                                                  "localtimestamp"};
  return rewrite_expressions(plan, [&](const ExprPtr& expr) {
    const bool is_clock =
        expr->is<Call>() && expr->children.empty() && kClocks.contains(expr->as<Call>()->name);
    return is_clock ? literal(evaluate_constant(expr, context.evaluation)) : expr;
  });
}

}  // namespace firedrill::rules
