#include "engine/optimizer/subqueries/decorrelation.hpp"

#include "engine/expr/aggregate_function.hpp"
#include "engine/optimizer/rewriting.hpp"

namespace firedrill::rules {
namespace {

ExprPtr value_for_no_rows(const ExprPtr& aggregate) {
  if (!aggregate->is<AggregateCall>()) return null_literal(aggregate->type);
  const std::unique_ptr<Accumulator> accumulator = aggregate->as<AggregateCall>()->function->start();
  accumulator->resize(1);
  return literal(accumulator->results());
}

}  // namespace

ExprPtr OuterQuery::resolve(const ExprPtr& expr) const {
  return rewrite_up(expr, [&](const ExprPtr& part) {
    return part->is<OuterReference>() ? find_column(parameters, part->as<OuterReference>()->id)->children[0]
                                      : part;
  });
}

Exprs OuterQuery::resolve(const Exprs& exprs) const {
  return transformed(exprs, [this](const ExprPtr& expr) { return resolve(expr); });
}

PlanPtr inner_plan(const ExprPtr& subquery, const Context& context) {
  return finish_analysis(with_all_ids_new(subquery->as<Subquery>()->plan), context);
}

bool is_correlated(const PlanPtr& plan) {
  return any_expression(plan, has_node<OuterReference>) ||
         std::ranges::any_of(plan->children(), is_correlated);
}

Decorrelated decorrelate(const PlanPtr& query, const OuterQuery& outer) {
  std::optional<Decorrelated> simple = pull_up_conditions(query);
  return simple ? *std::move(simple) : join_with_domain(query, outer);
}

PlanPtr join_aggregate_of_all(const OuterQuery& outer, const PlanPtr& aggregate) {
  // Only the calls are computed before the join, so that the rest also sees outer rows without a match.
  Exprs calls;
  const Exprs items = transformed(aggregate->as<Aggregate>()->items,
                                  [&](const ExprPtr& item) { return lift_aggregates(item, {}, calls); });
  const bool counts = std::ranges::any_of(
      calls, [](const ExprPtr& call) { return !is_null(value_for_no_rows(call->children[0])); });
  const Exprs marker = counts ? Exprs{alias(boolean_literal(true), "alwaysTrue")} : Exprs{};

  Aggregate grouped{{}, calls + marker};
  std::optional<Decorrelated> input = std::ranges::any_of(calls, has_node<OuterReference>)
                                          ? std::nullopt
                                          : pull_up_conditions(aggregate->child());
  if (!input || !group_by_conditions(grouped, input->conditions)) {
    // The domain's columns stand in for the outer ones in the arguments.
    Exprs columns = aggregate->child()->output();
    const auto as_column = [&](const ExprPtr& part) {
      return part->is<OuterReference>() ? column_for(part, columns) : part;
    };
    grouped = {{},
               transformed(calls, [&](const ExprPtr& call) { return rewrite_up(call, as_column); }) + marker};
    input = join_with_domain(project(columns, aggregate->child()), outer);
    group_by_conditions(grouped, input->conditions);
  }
  const PlanPtr joined = make_plan(Join{JoinType::LeftOuter, conjunction(outer.resolve(input->conditions))},
                                   {outer.plan, make_plan(std::move(grouped), {input->plan})});

  // An outer row without a match still counts 0 rows, not NULL.
  const auto padded = [&](const ExprPtr& column) { return find_column(joined->output(), id_of(column)); };
  Replacements results;
  for (const ExprPtr& item : calls) {
    const ExprPtr empty = value_for_no_rows(item->children[0]);
    results[id_of(item)] = is_null(empty)
                               ? padded(item)
                               : call("when", {call("isnull", {padded(marker[0])}), empty, padded(item)});
  }
  return project(outer.plan->output() + outer.resolve(substitute(items, results)), joined);
}

}  // namespace firedrill::rules
