// Mirrors LikeSimplification for patterns without a wildcard in the middle. A file reader can skip rows by
// startswith and by equality, and not by LIKE.
#include "engine/expr/build.hpp"
#include "engine/optimizer/rewriting.hpp"

namespace firedrill::rules {

PlanPtr like_simplification(const PlanPtr& plan, const Context& /*context*/) {
  return rewrite_expressions(plan, [](const ExprPtr& expr) {
    if (!expr->is_call("like") || expr->as<Call>()->function->variant != "\\") return expr;  // Its escape.
    const auto* pattern = expr->children[1]->as<Literal>();
    if (pattern == nullptr || pattern->value.is_null(0)) return expr;
    std::string_view text = pattern->value.text(0);
    const bool any_before = text.starts_with('%');
    text.remove_prefix(any_before ? 1 : 0);
    const bool any_after = text.ends_with('%');
    text.remove_suffix(any_after ? 1 : 0);
    if (text.empty() || text.find_first_of("%_\\") != std::string_view::npos) return expr;
    const char* name = any_before ? (any_after ? "contains" : "endswith") : (any_after ? "startswith" : "=");
    return call(name, {expr->children[0], string_literal(text)});
  });
}

}  // namespace firedrill::rules
