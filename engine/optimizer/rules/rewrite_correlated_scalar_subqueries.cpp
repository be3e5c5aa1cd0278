// Mirrors RewriteCorrelatedScalarSubquery: the subquery is grouped by what it is correlated on, and
// left-joined.
#include "engine/functions/call_site.hpp"
#include "engine/optimizer/rewriting.hpp"
#include "engine/optimizer/subqueries/decorrelation.hpp"

namespace firedrill::rules {
namespace {

ExprPtr only_value(const ExprPtr& value, const ExprPtr& rows, const Conf& conf) {
  const auto kernel = [](const Arguments& args) {
    for (std::int64_t row = 0; row < args.rows; ++row) {
      if (args[1].is_valid(row) && args[1].at<std::int64_t>(row) > 1)
        fail(ErrorClass::Runtime, "SCALAR_SUBQUERY_TOO_MANY_ROWS",
             "More than one row returned by a subquery used as an expression.");
    }
    return args[0];
  };
  const CallSite site{.name = "only_value", .arguments = {value, rows}, .conf = conf};
  return site.scalar(value->type, {.kernel = kernel, .nulls = Nulls::Possible, .can_fail = true});
}

// The same value from an Aggregate without keys.
PlanPtr as_aggregate_of_all(const PlanPtr& query, const Conf& conf) {
  Exprs items = query->output();
  PlanPtr below = query;
  for (; below->is<Project>() && all_deterministic(below->expressions()); below = below->child())
    items = inline_into(items, definitions(below->as<Project>()->items));
  if (const auto* aggregate = below->as<Aggregate>(); aggregate != nullptr && aggregate->keys.empty())
    return make_plan(Aggregate{{}, inline_into(items, definitions(aggregate->items))}, below->children());
  const ExprPtr value =
      only_value(call("first", query->output(), conf), call("count", {integer_literal(1)}), conf);
  return make_plan(Aggregate{{}, {alias(value, "value")}}, {query});
}

bool is_correlated_scalar(const Expr& expr) {
  return expr.is<Subquery>() && expr.as<Subquery>()->kind == Subquery::Kind::Scalar && !expr.children.empty();
}

}  // namespace

PlanPtr rewrite_correlated_scalar_subqueries(const PlanPtr& plan, const Context& context) {
  const ComputeColumn join_subquery = [&](const ExprPtr& subquery, PlanPtr& input) {
    const OuterQuery outer{input, subquery_parameters(subquery)};
    input = join_aggregate_of_all(outer, as_aggregate_of_all(inner_plan(subquery, context), context.conf));
    return input->output().back();
  };
  return rewrite_up(
      plan, [&](const PlanPtr& node) { return compute_below(node, is_correlated_scalar, join_subquery); });
}

}  // namespace firedrill::rules
