// Mirrors CollapseProject. A column that is inlined is computed only for the rows that need it, so it is
// inlined only where that does not compute it twice.
#include <ranges>

#include "engine/optimizer/added_columns.hpp"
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
  // From the end, where a column that was just added is likely to give the answer at once.
  for (const ExprPtr& item : upper | std::views::reverse) {
    for_each_node(item, check_use);
    if (!mergeable) return std::nullopt;
  }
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

// Whether the items can be computed beside the `defined` ones, which they then join.
bool join_definitions(std::span<const ExprPtr> items, ColumnIds& defined) {
  const auto is_defined = [&](const Expr& part) {
    return part.is<Attribute>() && defined.contains(part.as<Attribute>()->id);
  };
  return std::ranges::all_of(items, [&](const ExprPtr& item) {
    return !item->is<Alias>() ||
           (is_deterministic(item) && !any_node(item, is_defined) && defined.insert(id_of(item)).second);
  });
}

// Takes Projects that add independent columns off the end of `above`, and gives `lower` their columns.
// The last of them stays, to be merged as any other.
PlanPtr with_independent_columns(const PlanPtr& lower, Plans& above) {
  const auto* projection = lower->as<Project>();
  ColumnIds defined;
  const auto is_independent = [&](const PlanPtr& upper) {
    const std::span added = added_columns(upper);
    return std::ranges::all_of(added, &Expr::is<Alias>) && join_definitions(added, defined);
  };
  if (projection == nullptr || above.size() < 2 || !join_definitions(projection->items, defined) ||
      !is_independent(above.back()))
    return lower;
  Exprs added;
  for (; above.size() > 1 && is_independent(above[above.size() - 2]); above.pop_back())
    added.append_range(added_columns(above.back()));
  return added.empty() ? lower : project(projection->items + added, lower->child());
}

}  // namespace

PlanPtr collapse_project(const PlanPtr& plan, const Context& context) {
  Plans above;
  PlanPtr result = plan;
  for (; !added_columns(result).empty(); result = result->child()) above.push_back(result);
  Plans children;
  for (const PlanPtr& child : result->children()) children.push_back(collapse_project(child, context));
  result = collapse_into_child(with_children(result, std::move(children)));
  for (; !above.empty(); above.pop_back()) {
    result = with_independent_columns(result, above);
    result = collapse_into_child(with_children(above.back(), {result}));
  }
  return result;
}

}  // namespace firedrill::rules
