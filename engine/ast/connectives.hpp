#pragma once

#include <span>
#include <string>

#include "engine/ast/expression.hpp"

// Long lists of conditions, joined by AND or by OR, as shallow trees.
namespace firedrill::ast {

// Balanced as by Spark's parser. `name` is "and" or "or".
ExpressionPtr join_terms(const std::string& name, std::span<const ExpressionPtr> terms,
                         const OriginPtr& origin);

[[nodiscard]] bool is_connective(const Expression& expression);
ExpressionPtr rebalanced(const ExpressionPtr& connective);  // The terms keep their order.
[[nodiscard]] int depth_of(const Expression& expression);

}  // namespace firedrill::ast
