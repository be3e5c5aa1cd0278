// Mirrors ConstantFolding. A constant that fails does so here, when the action starts, even if no row would
// reach it; but not in a branch of a conditional, which may never be taken.
#include "engine/expr/evaluator.hpp"
#include "engine/optimizer/rewriting.hpp"

namespace firedrill::rules {
namespace {

ExprPtr fold_constants(const ExprPtr& expr, bool in_branch, const EvalContext& context) {
  const auto* call = expr->as<Call>();
  if (call != nullptr && is_constant(expr)) {
    try {
      return literal(evaluate_constant(expr, context).with_type(expr->type));
    } catch (const SparkError&) {
      if (!in_branch) throw;
      return expr;
    }
  }
  if (expr->children.empty()) return expr;
  in_branch |=
      call != nullptr && (call->function->form == Form::When || call->function->form == Form::Coalesce);
  return with_children(expr, transformed(expr->children, [&](const ExprPtr& child) {
                         return fold_constants(child, in_branch, context);
                       }));
}

}  // namespace

PlanPtr constant_folding(const PlanPtr& plan, const Context& context) {
  return rewrite_up(plan, [&](const PlanPtr& node) {
    return with_expressions(
        node, [&](const ExprPtr& expr) { return fold_constants(expr, false, context.evaluation); });
  });
}

}  // namespace firedrill::rules
