// Mirrors ReplaceDistinctWithAggregate and ReplaceDeduplicateWithAggregate.
#include "engine/optimizer/rewriting.hpp"

namespace firedrill::rules {

PlanPtr replace_deduplicate(const PlanPtr& plan, const Context& context) {
  return rewrite_up(plan, [&](const PlanPtr& node) {
    const auto* distinct = node->as<Deduplicate>();
    if (distinct == nullptr) return node;
    const ColumnIds keys = ids_of(distinct->keys);
    Exprs items = transformed(node->output(), [&](const ExprPtr& column) {
      return keys.contains(id_of(column)) ? column : redefined(column, call("first", {column}, context.conf));
    });
    // Without any key, an empty input would give a row.
    return make_plan(Aggregate{keys.empty() ? Exprs{integer_literal(1)} : distinct->keys, std::move(items)},
                     node->children());
  });
}

}  // namespace firedrill::rules
