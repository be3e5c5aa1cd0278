// Mirrors ReorderJoin: in FROM a, b, c each next table is one that a condition ties to those before it.
#include "engine/optimizer/rewriting.hpp"

namespace firedrill::rules {
namespace {

struct JoinChain {
  Plans inputs;
  Exprs conditions;
};

bool is_reorderable(const PlanPtr& plan) {
  const auto* join = plan->as<Join>();
  return join != nullptr && is_inner(join->type) && join->left_hint == JoinHint::None &&
         join->right_hint == JoinHint::None;
}

void add_to_chain(const PlanPtr& plan, JoinChain& chain) {
  if (plan->is<Filter>() && is_reorderable(plan->child())) {
    add_to_chain(plan->child(), chain);
  } else if (is_reorderable(plan)) {
    add_to_chain(plan->child(0), chain);
    chain.inputs.push_back(plan->child(1));
  } else {
    return chain.inputs.push_back(plan);
  }
  for (const ExprPtr& condition : plan->expressions())
    chain.conditions = std::move(chain.conditions) + conjuncts(condition);
}

Plans connected_order(JoinChain chain) {
  Plans order;
  ColumnIds joined;
  while (!chain.inputs.empty()) {
    auto next = std::ranges::find_if(chain.inputs, [&](const PlanPtr& input) {
      return std::ranges::any_of(chain.conditions, [&](const ExprPtr& condition) {
        ColumnIds read = references(condition);
        const std::size_t from_earlier =
            std::erase_if(read, [&](ColumnId id) { return joined.contains(id); });
        return from_earlier > 0 && !read.empty() && is_subset(read, ids_of(input->output()));
      });
    });
    if (next == chain.inputs.end()) next = chain.inputs.begin();
    joined.merge(ids_of((*next)->output()));
    order.push_back(*next);
    chain.inputs.erase(next);
  }
  return order;
}

PlanPtr reordered(const PlanPtr& plan) {
  JoinChain chain;
  add_to_chain(plan, chain);
  if (chain.inputs.size() < 3 || !all_deterministic(chain.conditions)) return plan;
  const Plans order = connected_order(chain);
  if (order == chain.inputs) return plan;
  PlanPtr joined = order[0];
  for (const PlanPtr& input : order | std::views::drop(1)) joined = make_plan(Join{}, {joined, input});
  return project(plan->output(), filter(chain.conditions, joined));
}

}  // namespace

PlanPtr reorder_join(const PlanPtr& plan, const Context& /*context*/) {
  return rewrite_down(plan, reordered);
}

}  // namespace firedrill::rules
