// Mirrors EliminateSubqueryAliases: drops the nodes that only serve to resolve names.
#include "engine/optimizer/rewriting.hpp"

namespace firedrill::rules {

PlanPtr eliminate_analysis_nodes(const PlanPtr& plan, const Context& /*context*/) {
  return rewrite_up(plan, [](const PlanPtr& node) {
    return node->is<SubqueryAlias>() || node->is<HiddenKeys>() || node->is<Renewed>() ? node->child() : node;
  });
}

}  // namespace firedrill::rules
