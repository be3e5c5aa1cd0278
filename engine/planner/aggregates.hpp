#pragma once

#include "engine/base/conf.hpp"
#include "engine/planner/physical_plan.hpp"

namespace firedrill {

// Mirrors Spark's AggUtils: a partial and a final step, and two more if some functions are DISTINCT.
PhysicalPtr plan_aggregate(const Aggregate& aggregate, const PhysicalPtr& input, const Conf& conf);

// Mirrors RewriteDistinctAggregates, for a logical node that plan_aggregate cannot take: one whose DISTINCT
// functions differ in their arguments or have a FILTER. Returns any other node as it is.
PlanPtr expand_distinct_aggregates(const PlanPtr& plan, const Conf& conf);

// Gives each different expression one column.
class NamedExprs {
 public:
  ExprPtr add(const ExprPtr& expr, const std::string& name = {});  // Returns its column.
  [[nodiscard]] ExprPtr find(const ExprPtr& expr) const;           // Null if it has none.
  [[nodiscard]] const Exprs& named() const { return named_; }      // Attributes and Aliases.

 private:
  Exprs named_;
  std::map<std::string, std::size_t> by_meaning_;
};

NamedExprs grouping_keys(const Aggregate& aggregate);
NamedExprs aggregate_calls(const Aggregate& aggregate);
bool is_distinct_call(const ExprPtr& call);
Exprs varying_arguments(const ExprPtr& call);  // Without the constants and the FILTER.
// The aggregate's items, with each key or call replaced by what `replacement` gives, unless that is null.
Exprs rewrite_items(const Aggregate& aggregate, const ExprRewrite& replacement);

}  // namespace firedrill
