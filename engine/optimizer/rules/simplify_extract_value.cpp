// Mirrors SimplifyExtractValueOps: reading one field of a new struct does not compute the others.
#include "engine/optimizer/rewriting.hpp"

namespace firedrill::rules {

PlanPtr simplify_extract_value(const PlanPtr& plan, const Context& /*context*/) {
  return rewrite_expressions(plan, [](const ExprPtr& expr) {
    if (!expr->is_call("get_field") || !expr->children[0]->is_call("named_struct")) return expr;
    const std::size_t field = std::stoul(expr->as<Call>()->function->variant);
    return expr->children[0]->children[2 * field + 1];
  });
}

}  // namespace firedrill::rules
