#pragma once

#include <optional>

#include "engine/optimizer/rules.hpp"

// Turns a subquery that would run once for each outer row into a plan that runs once and is joined.
// Mirrors Spark's DecorrelateInnerQuery.
namespace firedrill::rules {

struct OuterQuery {
  PlanPtr plan;
  Exprs parameters;  // See subquery_parameters().

  // Replaces each OuterReference by its value.
  [[nodiscard]] ExprPtr resolve(const ExprPtr& expr) const;
  [[nodiscard]] Exprs resolve(const Exprs& exprs) const;
};

// The rows for all outer rows together, with the subquery's columns and perhaps others. The conditions, which
// hold the OuterReferences, say which of them belong to an outer row.
struct Decorrelated {
  PlanPtr plan;
  Exprs conditions;
};

// A Subquery's plan, with column ids of its own and none of the analyzer's nodes.
PlanPtr inner_plan(const ExprPtr& subquery, const Context& context);
bool is_correlated(const PlanPtr& plan);

Decorrelated decorrelate(const PlanPtr& query, const OuterQuery& outer);
// The outer query's columns and then those of `aggregate`, which has no keys and so gives a row for every
// outer row.
PlanPtr join_aggregate_of_all(const OuterQuery& outer, const PlanPtr& aggregate);

// The usual way: moves the correlated conditions to the top. None if something is in their way.
std::optional<Decorrelated> pull_up_conditions(const PlanPtr& query);
// Adds the inner side of each condition to an Aggregate's keys. False unless all are equalities of inner and
// outer.
bool group_by_conditions(Aggregate& aggregate, Exprs& conditions);
// The general way: runs the subquery over the distinct values of its parameters.
Decorrelated join_with_domain(const PlanPtr& query, const OuterQuery& outer);

}  // namespace firedrill::rules
