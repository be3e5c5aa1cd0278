// Mirrors NullPropagation: what is known to be NULL, or never NULL, need not be computed.
#include "engine/optimizer/rewriting.hpp"

namespace firedrill::rules {
namespace {

ExprPtr without_needless_alternatives(const ExprPtr& coalesce) {
  Exprs kept;
  for (const ExprPtr& value : coalesce->children) {
    if (!is_null(value)) kept.push_back(value);
    if (!value->nullable) break;
  }
  if (kept.empty()) return null_literal(coalesce->type);
  return kept.size() == 1 && kept[0]->type == coalesce->type ? kept[0]
                                                             : with_children(coalesce, std::move(kept));
}

ExprPtr propagate_nulls(const ExprPtr& expr) {
  const Exprs& arguments = expr->children;
  if (const auto* aggregate = expr->as<AggregateCall>()) {
    const bool counts_all = aggregate->name == "count" && !aggregate->distinct && !aggregate->has_filter &&
                            std::ranges::none_of(arguments, &Expr::nullable) &&
                            !std::ranges::all_of(arguments, &Expr::is<Literal>);
    return counts_all ? call("count", {integer_literal(1)}) : expr;
  }
  if (!expr->is<Call>()) return expr;
  const ScalarFunction& function = *expr->as<Call>()->function;
  if (function.form == Form::Coalesce) return without_needless_alternatives(expr);
  if ((expr->is_call("isnull") || expr->is_call("isnotnull")) && !arguments[0]->nullable)
    return boolean_literal(expr->is_call("isnotnull"));
  if (std::ranges::none_of(arguments, is_null)) return expr;
  if (expr->is_call("<=>")) return call("isnull", {arguments[is_null(arguments[0]) ? 1 : 0]});
  const bool propagates = function.nulls == Nulls::Propagate || function.nulls == Nulls::PropagateOrProduce;
  return function.form == Form::Eager && propagates ? null_literal(expr->type) : expr;
}

}  // namespace

PlanPtr null_propagation(const PlanPtr& plan, const Context& /*context*/) {
  return rewrite_expressions(plan, propagate_nulls);
}

}  // namespace firedrill::rules
