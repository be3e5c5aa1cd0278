// Mirrors CollapseProject. A column that is inlined is computed only for the rows that need it, so it is
// inlined only where that does not compute it twice.
#include "engine/optimizer/rewriting.hpp"

namespace firedrill::rules {
namespace {

bool is_cheap(const ExprPtr& value) {
  return value->is<Attribute>() || is_constant(value) ||
         (value->is_call("get_field") && is_cheap(value->children[0]));
}

std::optional<Exprs> merged_items(const Exprs& upper, const Exprs& lower) {
  const Replacements values = definitions(lower);
  ColumnIds used;
  bool mergeable = true;
  const std::function<void(const ExprPtr&)> check_use = [&](const ExprPtr& part) {
    const auto value = part->is<Attribute>() ? values.find(id_of(part)) : values.end();
    if (value == values.end()) return;
    mergeable = mergeable && is_deterministic(value->second) &&
                (used.insert(value->first).second || is_cheap(value->second));
  };
  for (const ExprPtr& item : upper) for_each_node(item, check_use);
  if (!mergeable) return std::nullopt;
  Exprs items = inline_into(upper, values);
  for (std::size_t index = 0; index < items.size(); ++index) {
    if (upper[index]->is<Alias>() && items[index] != upper[index] && !is_modest({items[index]}))
      return std::nullopt;
  }
  return items;
}

bool has_function_of_its_own(const ExprPtr& item) {
  return any_node(item, [](const Expr& part) {
    return part.is<Lambda>() || part.is<Subquery>() || part.is<PythonCall>();
  });
}

PlanPtr collapse_into_child(const PlanPtr& plan) {
  const auto* upper = plan->as<Project>();
  if (upper == nullptr) return plan;
  const PlanPtr& child = plan->child();
  if (const auto* lower = child->as<Project>()) {
    std::optional<Exprs> items = merged_items(upper->items, lower->items);
    return items ? project(*std::move(items), child->child()) : plan;
  }
  const auto* aggregate = child->as<Aggregate>();
  if (aggregate == nullptr || std::ranges::any_of(upper->items, has_function_of_its_own) ||
      !all_deterministic(upper->items))
    return plan;
  std::optional<Exprs> items = merged_items(upper->items, aggregate->items);
  return items ? make_plan(Aggregate{aggregate->keys, *std::move(items)}, child->children()) : plan;
}

}  // namespace

PlanPtr collapse_project(const PlanPtr& plan, const Context& /*context*/) {
  return rewrite_up(plan, collapse_into_child);
}

}  // namespace firedrill::rules
