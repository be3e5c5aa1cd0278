#include "engine/analyzer/trees.hpp"

#include "engine/expr/display.hpp"
#include "engine/expr/python_function.hpp"

namespace firedrill {
namespace {

using IdMapping = std::function<ColumnId(ColumnId)>;

ExprPtr with_mapped_ids(const ExprPtr& root, const IdMapping& mapping) {
  // A subquery's plan has ids of its own, and its parameters keep theirs to match.
  if (root->is<Subquery>()) {
    return with_children(root, transformed(root->children, [&](const ExprPtr& child) {
                           return child->is<Alias>()
                                      ? with_children(child, {with_mapped_ids(child->children[0], mapping)})
                                      : with_mapped_ids(child, mapping);
                         }));
  }
  Expr copy = *root;
  copy.children =
      transformed(root->children, [&](const ExprPtr& child) { return with_mapped_ids(child, mapping); });
  if (auto* column = std::get_if<Attribute>(&copy.node)) column->id = mapping(column->id);
  if (auto* named = std::get_if<Alias>(&copy.node)) named->id = mapping(named->id);
  if (auto* lambda = std::get_if<Lambda>(&copy.node)) {
    for (ExprPtr& parameter : lambda->parameters) parameter = with_mapped_ids(parameter, mapping);
  }
  return make_expr(std::move(copy));
}

PlanPtr with_mapped_ids(const PlanPtr& root, const IdMapping& mapping) {
  return rewrite_up(root, [&](const PlanPtr& plan) {
    return with_expressions(plan, [&](const ExprPtr& expr) { return with_mapped_ids(expr, mapping); });
  });
}

}  // namespace

Exprs operator+(Exprs first, const Exprs& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Exprs transformed(const Exprs& exprs, const ExprRewrite& rewrite) {
  Exprs results;
  results.reserve(exprs.size());
  for (const ExprPtr& expr : exprs) results.push_back(rewrite(expr));
  return results;
}

Exprs filtered(const Exprs& exprs, const std::function<bool(const ExprPtr&)>& keep) {
  Exprs kept;
  for (const ExprPtr& expr : exprs) {
    if (keep(expr)) kept.push_back(expr);
  }
  return kept;
}

Exprs substitute(const Exprs& exprs, const Replacements& replacements) {
  return transformed(exprs, [&](const ExprPtr& expr) { return substitute(expr, replacements); });
}

ExprPtr find_column(const Exprs& named, ColumnId id) {
  for (const ExprPtr& column : named) {
    if (id_of(column) == id) return column;
  }
  return nullptr;
}

Exprs columns_among(const Exprs& named, const ColumnIds& ids) {
  return filtered(named, [&](const ExprPtr& column) { return ids.contains(id_of(column)); });
}

bool has_meaning(const Exprs& exprs, const ExprPtr& expr) {
  return std::ranges::any_of(exprs, [&](const ExprPtr& other) { return same_meaning(other, expr); });
}

Exprs distinct_meanings(const Exprs& exprs) {
  std::set<std::string> seen;
  const auto by_id = [](ColumnId id) { return std::to_string(std::to_underlying(id)); };
  return filtered(exprs, [&](const ExprPtr& expr) { return seen.insert(meaning_text(expr, by_id)).second; });
}

Replacements by_position(const Exprs& named, const Exprs& values) {
  Replacements replacements;
  for (std::size_t index = 0; index < named.size(); ++index)
    replacements.emplace(id_of(named[index]), values[index]);
  return replacements;
}

ExprPtr spelled(const ExprPtr& expr, std::string text) {
  Expr named = *expr;
  named.spelling = [text = std::move(text)] { return text; };
  return make_expr(std::move(named));
}

ExprPtr as_named(const ExprPtr& expr) {
  if (expr->is<Alias>() || (expr->is<Attribute>() && !expr->spelling)) return expr;
  return alias(expr, pretty_name(expr));
}

ExprPtr redefined(const ExprPtr& named, const ExprPtr& value) {
  if (named->is<Alias>()) return with_children(named, {value});
  if (value->is<Attribute>() && id_of(value) == id_of(named)) return named;
  return alias(value, name_of(named), id_of(named));
}

ExprPtr column_for(const ExprPtr& expr, Exprs& items) {
  if (is_deterministic(expr)) {
    for (const ExprPtr& item : items) {
      if (same_meaning(item, expr)) return attribute_of(item);
    }
  }
  items.push_back(as_named(expr));
  return attribute_of(items.back());
}

bool is_aggregate_call(const Expr& expr) {
  const auto* python = expr.as<PythonCall>();
  return expr.is<AggregateCall>() ||
         (python != nullptr && python->function->kind == PythonFunction::Kind::GroupedAggregate);
}

bool has_aggregate(const ExprPtr& expr) {
  if (!expr->is<Windowed>())
    return is_aggregate_call(*expr) || std::ranges::any_of(expr->children, has_aggregate);
  return std::ranges::any_of(expr->children[0]->children, has_aggregate) ||
         std::any_of(expr->children.begin() + 1, expr->children.end(), has_aggregate);
}

ExprPtr with_aggregate_filter(const ExprPtr& aggregate, const ExprPtr& condition) {
  Expr changed = *aggregate;
  if (std::exchange(std::get<AggregateCall>(changed.node).has_filter, true)) {
    changed.children.back() = conjunction({condition, changed.children.back()});
  } else {
    changed.children.push_back(condition);
  }
  return make_expr(std::move(changed));
}

ExprPtr lift_aggregates(const ExprPtr& expr, const Exprs& keys, Exprs& items) {
  const auto lift = [&](const ExprPtr& child) { return lift_aggregates(child, keys, items); };
  if (expr->is<Windowed>()) {
    Exprs children = expr->children;
    children[0] = with_children(children[0], transformed(children[0]->children, lift));
    for (std::size_t index = 1; index < children.size(); ++index) children[index] = lift(children[index]);
    return with_children(expr, std::move(children));
  }
  if (is_constant(expr)) return expr;
  if (!expr->is<Alias>() && (is_aggregate_call(*expr) || has_meaning(keys, expr)))
    return column_for(expr, items);
  return with_children(expr, transformed(expr->children, lift));
}

PlanPtr project(Exprs items, const PlanPtr& input) { return make_plan(Project{std::move(items)}, {input}); }

PlanPtr project_if_needed(Exprs items, const PlanPtr& input) {
  const auto same_column = [](const ExprPtr& item, const ExprPtr& column) {
    return item->is<Attribute>() && id_of(item) == id_of(column);
  };
  return std::ranges::equal(items, input->output(), same_column) ? input : project(std::move(items), input);
}

PlanPtr filter(const Exprs& conditions, const PlanPtr& input) {
  return conditions.empty() ? input : make_plan(Filter{conjunction(conditions)}, {input});
}

PlanPtr one_row() { return make_plan(LocalRelation{.rows = {.rows = 1}}); }

PlanPtr generate(const ExprPtr& generator, Exprs columns, const PlanPtr& input) {
  return make_plan(Generate{generator, input->output(), std::move(columns)}, {input});
}

PlanPtr with_new_ids(const PlanPtr& plan, const NewIds& new_ids) {
  return with_mapped_ids(plan, [&](ColumnId id) {
    const auto found = new_ids.find(id);
    return found == new_ids.end() ? id : found->second;
  });
}

PlanPtr with_all_ids_new(const PlanPtr& plan) {
  NewIds new_ids;
  return with_mapped_ids(plan, [&](ColumnId id) {
    const auto [place, added] = new_ids.try_emplace(id);
    if (added) place->second = new_column_id();
    return place->second;
  });
}

}  // namespace firedrill
