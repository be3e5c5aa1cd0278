#include "engine/ast/connectives.hpp"

#include <algorithm>

namespace firedrill::ast {
namespace {

void collect_terms(const ExpressionPtr& expression, const std::string& name, Expressions& terms) {
  if (!is_connective(*expression) || expression->as<Function>()->name != name)
    return terms.push_back(expression);
  for (const ExpressionPtr& child : expression->children) collect_terms(child, name, terms);
}

}  // namespace

ExpressionPtr join_terms(const std::string& name, std::span<const ExpressionPtr> terms,
                         const OriginPtr& origin) {
  if (terms.size() == 1) return terms[0];
  const std::size_t half = (terms.size() + 1) / 2;
  return make_expression(
      Function{.name = name},
      {join_terms(name, terms.first(half), origin), join_terms(name, terms.subspan(half), origin)}, origin);
}

bool is_connective(const Expression& expression) {
  const auto* function = expression.as<Function>();
  return function != nullptr && expression.children.size() == 2 &&
         (function->name == "and" || function->name == "or");
}

ExpressionPtr rebalanced(const ExpressionPtr& connective) {
  const std::string& name = connective->as<Function>()->name;
  Expressions terms;
  collect_terms(connective, name, terms);
  return join_terms(name, terms, connective->origin);
}

int depth_of(const Expression& expression) {
  int below = 0;
  for (const ExpressionPtr& child : expression.children)
    below = std::max(below, child ? depth_of(*child) : 0);
  return below + 1;
}

}  // namespace firedrill::ast
