// Mirrors BooleanSimplification. Taking a shared condition out of an OR can give a join its keys.
#include "engine/optimizer/rewriting.hpp"

namespace firedrill::rules {
namespace {

ExprPtr negation_of(const ExprPtr& condition) {
  static const std::map<std::string_view, std::string_view> kOpposites{
      {"<", ">="}, {"<=", ">"}, {">", "<="}, {">=", "<"}, {"isnull", "isnotnull"}, {"isnotnull", "isnull"}};
  if (condition->is_call("not")) return condition->children[0];
  if (condition->is_call("and") || condition->is_call("or"))
    return call(condition->is_call("or") ? "and" : "or", transformed(condition->children, negation_of));
  const auto opposite =
      condition->is<Call>() ? kOpposites.find(condition->as<Call>()->name) : kOpposites.end();
  return opposite == kOpposites.end() ? call("not", {condition})
                                      : call(opposite->second, condition->children);
}

// (a AND b) OR (a AND c) is a AND (b OR c).
ExprPtr with_shared_conditions_first(const ExprPtr& either) {
  const Exprs left = conjuncts(either->children[0]);
  const Exprs right = conjuncts(either->children[1]);
  Exprs shared =
      filtered(left, [&](const ExprPtr& part) { return has_meaning(right, part) && is_deterministic(part); });
  if (shared.empty()) return either;
  const auto is_own = [&](const ExprPtr& part) { return !has_meaning(shared, part); };
  const ExprPtr left_rest = conjunction(filtered(left, is_own));
  const ExprPtr right_rest = conjunction(filtered(right, is_own));
  if (left_rest && right_rest) shared.push_back(call("or", {left_rest, right_rest}));
  return conjunction(shared);
}

ExprPtr simplify_boolean(const ExprPtr& expr) {
  if (expr->is_call("not")) {
    const ExprPtr simpler = negation_of(expr->children[0]);
    return simpler->is_call("not") && simpler->children == expr->children ? expr : simpler;
  }
  const bool is_and = expr->is_call("and");
  if (!is_and && !expr->is_call("or")) return expr;
  for (std::size_t side = 0; side < 2; ++side) {
    const ExprPtr& own = expr->children[side];
    if (is_and ? is_false(own) : is_true(own)) return own;
    if (is_and ? is_true(own) : is_false(own)) return expr->children[1 - side];
  }
  if (same_meaning(expr->children[0], expr->children[1]) && is_deterministic(expr)) return expr->children[0];
  return is_and ? expr : with_shared_conditions_first(expr);
}

}  // namespace

PlanPtr boolean_simplification(const PlanPtr& plan, const Context& /*context*/) {
  return rewrite_expressions(plan, simplify_boolean);
}

}  // namespace firedrill::rules
