// Mirrors PullOutNondeterministic: a sort reads its keys more than once, so rand() is drawn below it.
#include "engine/optimizer/rewriting.hpp"

namespace firedrill::rules {

PlanPtr pull_out_nondeterministic(const PlanPtr& plan, const Context& /*context*/) {
  return rewrite_up(plan, [](const PlanPtr& node) {
    if (!node->is<Sort>() && !node->is<Repartition>()) return node;
    return compute_below(
        node, [](const Expr& part) { return part.is<Call>() && !part.as<Call>()->function->deterministic; },
        [](const ExprPtr& part, PlanPtr& input) {
          input = project(input->output() + Exprs{alias(part, "_nondeterministic")}, input);
          return input->output().back();
        });
  });
}

}  // namespace firedrill::rules
