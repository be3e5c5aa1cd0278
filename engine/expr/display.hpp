#pragma once

#include <string>

#include "engine/expr/expr.hpp"

namespace firedrill {

// The name that Spark gives an unaliased expression, and quotes in errors: `(a + 1)`, `sum(qty)`.
std::string pretty_name(const ExprPtr& expr);

// As in explain(): `(a#1 + 1) AS b#2`, with implicit casts.
std::string plan_text(const ExprPtr& expr);

// Equal for two expressions exactly when they mean the same, given the text that stands for each column.
std::string meaning_text(const ExprPtr& expr, const std::function<std::string(ColumnId)>& column_text);

}  // namespace firedrill
