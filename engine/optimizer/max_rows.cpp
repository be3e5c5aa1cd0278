// Spark's `maxRows`: a bound that holds whatever the data.
#include "engine/optimizer/rewriting.hpp"
#include "engine/plan/physical.hpp"

namespace firedrill::rules {
namespace {

using RowBound = std::optional<std::int64_t>;

RowBound if_it_fits(Int128 rows) {
  return rows <= INT64_MAX ? RowBound(static_cast<std::int64_t>(rows)) : std::nullopt;
}

RowBound max_join_rows(const PlanPtr& plan) {
  using enum JoinType;
  const JoinType type = plan->as<Join>()->type;
  const RowBound left = max_rows(plan->child(0));
  if (!left || type == LeftSemi || type == LeftAnti || type == Existence) return left;
  const RowBound right = max_rows(plan->child(1));
  if (!right) return std::nullopt;
  const Int128 unmatched = Int128{type == LeftOuter || type == FullOuter ? *left : 0} +
                           (type == RightOuter || type == FullOuter ? *right : 0);
  return if_it_fits(std::max(Int128{*left} * *right, unmatched));
}

}  // namespace

std::optional<std::int64_t> max_rows(const PlanPtr& plan) {
  if (const auto* local = plan->as<LocalRelation>()) return local->rows.rows;
  if (const auto* range = plan->as<Range>()) return range->rows();
  if (const auto* aggregate = plan->as<Aggregate>())
    return aggregate->keys.empty() ? 1 : max_rows(plan->child());
  if (const auto* sample = plan->as<Sample>())
    return sample->with_replacement ? std::nullopt : max_rows(plan->child());
  if (const auto* limit = plan->as<Limit>(); limit != nullptr && limit->global && limit->count)
    return limit->count;
  if (plan->is<Join>()) return max_join_rows(plan);
  if (plan->is<Union>()) {
    Int128 total = 0;
    for (const PlanPtr& child : plan->children()) {
      const RowBound rows = max_rows(child);
      if (!rows) return std::nullopt;
      total += *rows;
    }
    return if_it_fits(total);
  }
  const bool adds_no_rows = plan->is<Project>() || plan->is<Filter>() || plan->is<Sort>() ||
                            plan->is<Limit>() || plan->is<Window>() || plan->is<Repartition>() ||
                            plan->is<WindowGroupLimit>() || plan->is<EvalPython>();
  return adds_no_rows ? max_rows(plan->child()) : std::nullopt;
}

}  // namespace firedrill::rules
