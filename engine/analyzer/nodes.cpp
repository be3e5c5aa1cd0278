#include "engine/analyzer/nodes.hpp"

#include <fmt/format.h>

#include "engine/expr/build.hpp"

namespace firedrill {
namespace {

Exprs::const_iterator first_parameter(const ExprPtr& expr) {
  const Subquery& subquery = *expr->as<Subquery>();
  return expr->children.begin() +
         (subquery.kind == Subquery::Kind::In ? std::ssize(subquery.plan->output()) : 0);
}

}  // namespace

Exprs SubqueryAlias::output(const Plans& children) const {
  Exprs columns;
  for (const ExprPtr& column : children[0]->output()) {
    Expr qualified = *column;
    std::get<Attribute>(qualified.node).qualifier = qualifier;
    columns.push_back(make_expr(std::move(qualified)));
  }
  return columns;
}

Exprs RowComparison::output(const Plans& children) const {
  Exprs columns = children[0]->output();
  for (std::size_t index = 0; intersect && index < columns.size(); ++index) {
    if (!children[1]->output()[index]->nullable) columns[index] = with_nullability(columns[index], false);
  }
  return columns;
}

std::string RowComparison::identity() const { return fmt::format("{} {}", intersect, all); }

Exprs looked_up_values(const ExprPtr& subquery) {
  return {subquery->children.begin(), first_parameter(subquery)};
}

Exprs subquery_parameters(const ExprPtr& subquery) {
  return {first_parameter(subquery), subquery->children.end()};
}

}  // namespace firedrill
