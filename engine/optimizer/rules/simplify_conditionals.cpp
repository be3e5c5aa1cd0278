// Mirrors SimplifyConditionals: drops the branches that cannot be taken.
#include "engine/optimizer/rewriting.hpp"

namespace firedrill::rules {
namespace {

ExprPtr without_dead_branches(const ExprPtr& expr) {
  if (!expr->is<Call>() || expr->as<Call>()->function->form != Form::When) return expr;
  const Exprs& parts = expr->children;
  Exprs kept;
  ExprPtr otherwise = parts.size() % 2 == 1 ? parts.back() : nullptr;
  for (std::size_t index = 0; index + 1 < parts.size(); index += 2) {
    if (is_true(parts[index])) {
      otherwise = parts[index + 1];
      break;
    }
    if (!is_false(parts[index]) && !is_null(parts[index]))
      kept.insert(kept.end(), {parts[index], parts[index + 1]});
  }
  if (kept.empty() && !otherwise) return null_literal(expr->type);
  if (kept.empty()) return otherwise->type == expr->type ? otherwise : expr;
  if (otherwise) kept.push_back(otherwise);
  return with_children(expr, std::move(kept));
}

}  // namespace

PlanPtr simplify_conditionals(const PlanPtr& plan, const Context& /*context*/) {
  return rewrite_expressions(plan, without_dead_branches);
}

}  // namespace firedrill::rules
