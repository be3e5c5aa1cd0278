#include "engine/analyzer/scope.hpp"

#include "engine/base/text.hpp"

namespace firedrill::analysis {
namespace {

PlanPtr exposing_ids(const PlanPtr& plan, ColumnIds missing) {
  for (const ExprPtr& column : plan->output()) missing.erase(id_of(column));
  if (missing.empty() || !(is_transparent(plan) || plan->is<Join>())) return plan;
  Plans children;
  Exprs found;
  for (const PlanPtr& child : plan->children()) {
    children.push_back(exposing_ids(child, missing));
    for (const ExprPtr& column : children.back()->output()) {
      if (missing.erase(id_of(column)) != 0) found.push_back(column);
    }
  }
  if (found.empty()) return plan;
  if (const auto* projection = plan->as<Project>()) return project(projection->items + found, children[0]);
  if (const auto* node = plan->as<Generate>()) return generate(node->generator, node->columns, children[0]);
  return with_children(plan, std::move(children));
}

}  // namespace

bool Environment::same_name(std::string_view a, std::string_view b) const {
  return case_sensitive ? a == b : equals_ignoring_case(a, b);
}

Exprs Environment::named(const Exprs& columns, std::string_view name) const {
  return filtered(columns, [&](const ExprPtr& column) { return same_name(name_of(column), name); });
}

Grouping Grouping::of(const PlanPtr& aggregate) {
  const Exprs& keys = aggregate->as<Aggregate>()->keys;
  const PlanPtr& child = aggregate->child();
  const auto set_id = std::ranges::find_if(
      keys, [](const ExprPtr& key) { return key->is<Attribute>() && name_of(key) == kGroupingSetId; });
  if (set_id == keys.end() || !child->is<Expand>()) return {child->output(), keys, keys};

  // Below the Expand is a Project of the input and then the keys.
  const Exprs& items = child->child()->as<Project>()->items;
  const auto first_key = items.end() - (set_id - keys.begin());
  return {{items.begin(), first_key}, transformed({first_key, items.end()}, without_alias), keys, *set_id};
}

ExprPtr Grouping::over_keys(const ExprPtr& expr) const {
  if (!set_id || is_aggregate_call(*expr)) return expr;
  for (std::size_t index = 0; !expr->is<Alias>() && index < written.size(); ++index) {
    if (same_meaning(written[index], expr)) return keys[index];
  }
  const auto rewrite = [this](const ExprPtr& child) { return over_keys(child); };
  Exprs children = transformed(expr->children, rewrite);
  if (expr->is<Windowed>())
    children[0] = with_children(children[0], transformed(expr->children[0]->children, rewrite));
  return with_children(expr, std::move(children));
}

bool is_transparent(const PlanPtr& plan) {
  if (const auto* distinct = plan->as<Deduplicate>()) return !distinct->from_sql;
  return plan->children().size() == 1 && !plan->is<SubqueryAlias>() && !plan->is<Aggregate>() &&
         !plan->is<Expand>() && !plan->is<MapInPython>();
}

PlanPtr aggregate_below(const PlanPtr& plan) {
  PlanPtr node = plan;
  while (is_transparent(node)) node = node->child();
  return node->is<Aggregate>() ? node : nullptr;
}

Exprs hidden_keys(const PlanPtr& plan) {
  Exprs keys;
  PlanPtr node = plan;
  for (; is_transparent(node); node = node->child()) {
    if (const auto* hidden = node->as<HiddenKeys>()) keys = std::move(keys) + hidden->columns;
  }
  const auto* join = node->as<Join>();
  if (join == nullptr) return keys;
  return keys + join_output(join->type, hidden_keys(node->child(0)), hidden_keys(node->child(1)), nullptr);
}

PlanPtr exposing(const PlanPtr& plan, const Exprs& exprs) {
  // Most of a wide select list repeats the plan's own columns.
  const Exprs& own = plan->output();
  Exprs others;
  for (std::size_t index = 0; index < exprs.size(); ++index) {
    if (exprs[index] && (index >= own.size() || exprs[index] != own[index])) others.push_back(exprs[index]);
  }
  return exposing_ids(plan, references(others));
}

}  // namespace firedrill::analysis
