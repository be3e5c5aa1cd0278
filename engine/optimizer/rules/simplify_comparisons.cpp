// Mirrors SimplifyBinaryComparison, and OptimizeIn for a list of one.
#include "engine/optimizer/rewriting.hpp"

namespace firedrill::rules {
namespace {

ExprPtr simplify_comparison(const ExprPtr& expr) {
  if (!expr->is<Call>() || expr->children.size() != 2) return expr;
  const std::string& name = expr->as<Call>()->name;
  const ExprPtr& left = expr->children[0];
  const ExprPtr& right = expr->children[1];
  if (name == "in" && !left->type.is_nested()) return call("=", expr->children);
  if (name == "=" && is_true(right)) return left;
  if (name == "=" && is_false(right)) return call("not", {left});
  const bool holds_for_equals = name == "=" || name == "<=>" || name == "<=" || name == ">=";
  if (!holds_for_equals && name != "<" && name != ">") return expr;
  const bool decided =
      (name == "<=>" || !left->nullable) && same_meaning(left, right) && is_deterministic(left);
  return decided ? boolean_literal(holds_for_equals) : expr;
}

}  // namespace

PlanPtr simplify_comparisons(const PlanPtr& plan, const Context& /*context*/) {
  return rewrite_expressions(plan, simplify_comparison);
}

}  // namespace firedrill::rules
