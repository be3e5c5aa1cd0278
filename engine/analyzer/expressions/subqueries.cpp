// Scalar, EXISTS and IN subqueries.
#include <fmt/format.h>

#include "engine/analyzer/errors.hpp"
#include "engine/analyzer/expressions/expressions.hpp"
#include "engine/analyzer/relations/relations.hpp"
#include "engine/expr/display.hpp"
#include "engine/functions/cast/cast.hpp"

namespace firedrill::analysis {
namespace {

ExprPtr as_scalar_subquery(const ExprPtr& subquery) {
  const Exprs& columns = subquery->as<Subquery>()->plan->output();
  if (columns.size() != 1) {
    fail_analysis("INVALID_SUBQUERY_EXPRESSION.SCALAR_SUBQUERY_RETURN_MORE_THAN_ONE_OUTPUT_COLUMN",
                  fmt::format("Invalid subquery: Scalar subquery must return only one column, but got {}.",
                              columns.size()));
  }
  Expr scalar = *subquery;
  scalar.type = columns[0]->type;
  scalar.nullable = true;
  return make_expr(std::move(scalar));
}

ExprPtr as_in_subquery(const ExprPtr& subquery, Exprs values, const Conf& conf) {
  const PlanPtr& plan = subquery->as<Subquery>()->plan;
  Exprs columns = plan->output();
  if (values.size() == 1 && columns.size() > 1 && values[0]->is_call("named_struct")) {
    const Exprs names_and_fields = std::exchange(values, {})[0]->children;
    for (std::size_t index = 1; index < names_and_fields.size(); index += 2)
      values.push_back(names_and_fields[index]);
  }
  const std::string text = pretty_name(make_expr({.node = subquery->node, .children = values}));
  if (values.size() != columns.size()) {
    fail_mismatch("IN_SUBQUERY_LENGTH_MISMATCH", text,
                  fmt::format("The left hand side of an IN subquery has {} columns, but the subquery has {}.",
                              values.size(), columns.size()));
  }
  bool nullable = false;
  for (std::size_t index = 0; index < values.size(); ++index) {
    const std::optional<DataType> type =
        common_type(std::vector{values[index]->type, columns[index]->type}, conf);
    if (!type || !type->is_orderable()) {
      fail_mismatch(
          type ? "INVALID_ORDERING_TYPE" : "IN_SUBQUERY_DATA_TYPE_MISMATCH", text,
          fmt::format(
              "The left hand side of an IN subquery has the type {}, which cannot be compared with {}.",
              in_quotes(values[index]->type), in_quotes(columns[index]->type)));
    }
    values[index] = implicit_cast(values[index], *type, conf);
    columns[index] = as_named(implicit_cast(columns[index], *type, conf));
    nullable |= values[index]->nullable || columns[index]->nullable;
  }
  return spelled(make_expr({.node = Subquery{Subquery::Kind::In, project_if_needed(columns, plan)},
                            .children = values + subquery->children,
                            .type = TypeKind::Boolean,
                            .nullable = nullable}),
                 text);
}

}  // namespace

ExprPtr correlated_subquery(Subquery::Kind kind, const ast::RelationPtr& query, const Scope& scope) {
  Correlation correlation{scope};
  Environment env = scope.env;
  env.outer = &correlation;
  PlanPtr plan = bind_relation(query, env);
  return make_expr({.node = Subquery{kind, std::move(plan)},
                    .children = std::move(correlation.parameters),
                    .type = TypeKind::Boolean,
                    .nullable = false});
}

ExprPtr bind_subquery(const ast::Expression& expression, Scope& scope) {
  const ast::Subquery& written = *expression.as<ast::Subquery>();
  const ExprPtr subquery = correlated_subquery(written.kind, written.query, scope);
  if (written.kind == Subquery::Kind::In)
    return as_in_subquery(subquery, bind_all(expression.children, scope), scope.env.conf);
  const bool is_scalar = written.kind == Subquery::Kind::Scalar;
  std::string parameters;
  for (const ExprPtr& parameter : subquery->children)
    parameters += (parameters.empty() ? "" : ", ") + name_of(parameter);
  return spelled(is_scalar ? as_scalar_subquery(subquery) : subquery,
                 fmt::format("{}({})", is_scalar ? "scalarsubquery" : "exists", parameters));
}

}  // namespace firedrill::analysis
