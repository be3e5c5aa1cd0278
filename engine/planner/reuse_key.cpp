#include "engine/planner/reuse_key.hpp"

#include <algorithm>

#include "engine/expr/build.hpp"
#include "engine/expr/display.hpp"
#include "engine/planner/nodes.hpp"

namespace firedrill {
namespace {

Exprs in_standard_order(Exprs terms, const Exprs& columns) {
  if (!std::ranges::all_of(terms, is_deterministic)) return terms;
  const std::function<std::string(ColumnId)> place_of = [&](ColumnId id) {
    return std::to_string(std::ranges::find(columns, id, id_of) - columns.begin());
  };
  std::multimap<std::string, ExprPtr> by_meaning;
  for (const ExprPtr& term : terms) by_meaning.emplace(meaning_text(term, place_of), term);
  terms.clear();
  for (const auto& [meaning, term] : by_meaning) terms.push_back(term);
  return terms;
}

PlanPtr with_standard_filters(const PlanPtr& plan) {
  if (const auto* filter = plan->as<Filter>())
    return make_plan(Filter{conjunction(in_standard_order(conjuncts(filter->condition), plan->output()))},
                     plan->children());
  if (!plan->is<FileScan>()) return plan;
  FileScan scan = *plan->as<FileScan>();
  scan.data_filters = in_standard_order(scan.data_filters, scan.columns);
  scan.partition_filters = in_standard_order(scan.partition_filters, scan.columns);
  return make_plan(std::move(scan));
}

}  // namespace

std::string reuse_key(const PlanPtr& exchange) {
  if (const auto* cached = exchange->as<CachedRelation>())
    return "cache " + std::to_string(cached->data->id());
  return fingerprint(rewrite_up(exchange, with_standard_filters));
}

}  // namespace firedrill
