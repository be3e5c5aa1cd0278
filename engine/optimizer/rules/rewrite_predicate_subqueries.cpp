// Mirrors RewritePredicateSubquery and RewriteNonCorrelatedExists: IN and EXISTS become semi and anti joins,
// or, inside a larger expression, a join that marks the rows that have a match.
#include "engine/optimizer/rewriting.hpp"
#include "engine/optimizer/subqueries/decorrelation.hpp"

namespace firedrill::rules {
namespace {

bool is_predicate_subquery(const Expr& expr) {
  return expr.is<Subquery>() && expr.as<Subquery>()->kind != Subquery::Kind::Scalar;
}

bool is_negated_subquery(const Expr& expr) {
  return expr.is_call("not") && is_predicate_subquery(*expr.children[0]);
}

ExprPtr as_scalar_if_uncorrelated(const ExprPtr& expr) {
  const auto* subquery = expr->as<Subquery>();
  if (subquery == nullptr || subquery->kind != Subquery::Kind::Exists || !expr->children.empty()) return expr;
  const PlanPtr any_row = make_plan(Limit{1}, {project({alias(integer_literal(1), "col")}, subquery->plan)});
  return call("isnotnull",
              {make_expr({.node = Subquery{Subquery::Kind::Scalar, any_row}, .type = TypeKind::Integer})});
}

// `test` is a subquery or its negation. NOT IN is also not true where a comparison is NULL.
PlanPtr join_with_subquery(Join join, const ExprPtr& test, const PlanPtr& input, const Context& context) {
  const bool negated = !test->is<Subquery>();
  const ExprPtr& subquery = negated ? test->children[0] : test;
  const OuterQuery outer{input, subquery_parameters(subquery)};
  const PlanPtr query = inner_plan(subquery, context);
  Exprs conditions;
  for (const ExprPtr& value : looked_up_values(subquery)) {
    const ExprPtr equal = call("=", {value, query->output()[conditions.size()]}, context.conf);
    conditions.push_back(negated ? call("or", {equal, call("isnull", {equal})}) : equal);
  }
  const auto [rows, correlation] = decorrelate(query, outer);
  join.condition = conjunction(conditions + outer.resolve(correlation));
  // A correlated equality rules out NULL on the subquery's side.
  Exprs not_null;
  for (const ExprPtr& condition : correlation) {
    for (const ExprPtr& side : condition->is_call("=") ? condition->children : Exprs{}) {
      if (side->is<Attribute>()) not_null.push_back(call("isnotnull", {side}));
    }
  }
  const PlanPtr read =
      project(columns_among(rows->output(), references(join.condition)), filter(not_null, rows));
  const PlanPtr hinted = eliminate_hints(make_plan(std::move(join), {input, read}), context);
  return with_children(hinted, {input, optimize_operators(hinted->child(1), context)});
}

PlanPtr with_semi_joins(const PlanPtr& plan, const Context& context) {
  Exprs plain;
  Exprs tests;
  for (const ExprPtr& condition : conjuncts(plan->as<Filter>()->condition)) {
    const bool is_test = is_predicate_subquery(*condition) || is_negated_subquery(*condition);
    (is_test ? tests : plain).push_back(condition);
  }
  if (tests.empty()) return plan;
  PlanPtr rows = filter(plain, plan->child());
  for (const ExprPtr& test : tests)
    rows = join_with_subquery({test->is<Subquery>() ? JoinType::LeftSemi : JoinType::LeftAnti}, test, rows,
                              context);
  return rows;
}

PlanPtr with_existence_joins(const PlanPtr& plan, const Context& context) {
  const ComputeColumn mark = [&](const ExprPtr& test, PlanPtr& input) {
    const ExprPtr exists = new_attribute({"exists", TypeKind::Boolean, false});
    input = join_with_subquery({.type = JoinType::Existence, .exists = exists}, test, input, context);
    return test->is<Subquery>() ? exists : call("not", {exists});
  };
  const PlanPtr negations_done =
      rewrite_up(plan, [&](const PlanPtr& node) { return compute_below(node, is_negated_subquery, mark); });
  return rewrite_up(negations_done,
                    [&](const PlanPtr& node) { return compute_below(node, is_predicate_subquery, mark); });
}

}  // namespace

PlanPtr rewrite_predicate_subqueries(const PlanPtr& plan, const Context& context) {
  const PlanPtr filtered_by_joins = rewrite_up(
      rewrite_expressions(plan, as_scalar_if_uncorrelated),
      [&](const PlanPtr& node) { return node->is<Filter>() ? with_semi_joins(node, context) : node; });
  return with_existence_joins(filtered_by_joins, context);
}

}  // namespace firedrill::rules
