// Mirrors UnwrapCastInBinaryComparison for integers: a bare column compared with a constant can skip row
// groups.
#include "engine/functions/cast/cast.hpp"
#include "engine/optimizer/rewriting.hpp"

namespace firedrill::rules {
namespace {

ExprPtr unwrap_cast(const ExprPtr& expr, const Conf& conf) {
  static const std::set<std::string_view> kComparisons{"=", "<=>", "<", "<=", ">", ">="};
  if (!expr->is<Call>() || !kComparisons.contains(expr->as<Call>()->name)) return expr;
  const std::size_t side = expr->children[0]->is<Literal>() ? 1 : 0;
  const ExprPtr& cast = expr->children[side];
  const auto* constant = expr->children[1 - side]->as<Literal>();
  if (constant == nullptr || !cast->is_call("cast") || !cast->type.is_integral()) return expr;
  const ExprPtr& value = cast->children[0];
  if (!value->type.is_integral() || value->type.kind() >= cast->type.kind()) return expr;
  const Column narrowed = cast_column(constant->value, value->type, CastMode::Try, conf);
  if (narrowed.is_null(0)) return expr;
  return call(expr->as<Call>()->name,
              side == 0 ? Exprs{value, literal(narrowed)} : Exprs{literal(narrowed), value}, conf);
}

}  // namespace

PlanPtr unwrap_cast_in_comparison(const PlanPtr& plan, const Context& context) {
  return rewrite_expressions(plan, [&](const ExprPtr& expr) { return unwrap_cast(expr, context.conf); });
}

}  // namespace firedrill::rules
