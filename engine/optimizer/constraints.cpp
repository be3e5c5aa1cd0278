#include "engine/optimizer/constraints.hpp"

#include "engine/expr/display.hpp"
#include "engine/optimizer/rewriting.hpp"
#include "engine/plan/physical.hpp"

namespace firedrill::rules {
namespace {

// `a = b` and `b = a` give the same text.
std::string condition_key(const ExprPtr& condition) {
  const auto text = [](const ExprPtr& expr) {
    return meaning_text(expr, [](ColumnId id) { return std::to_string(std::to_underlying(id)); });
  };
  if (!condition->is_call("=")) return text(condition);
  const std::string left = text(condition->children[0]);
  const std::string right = text(condition->children[1]);
  return std::min(left, right) + '=' + std::max(left, right);
}

// The columns whose being NULL makes `expr` NULL.
Exprs null_intolerant_columns(const ExprPtr& expr) {
  if (expr->is<Attribute>()) return {expr};
  const auto* call = expr->as<Call>();
  if (call == nullptr || call->function->form != Form::Eager) return {};
  if (call->function->nulls != Nulls::Propagate && call->function->nulls != Nulls::PropagateOrProduce)
    return {};
  Exprs columns;
  for (const ExprPtr& child : expr->children) {
    if (!child->is<Lambda>()) columns = std::move(columns) + null_intolerant_columns(child);
  }
  return columns;
}

bool is_column_or_its_cast(const ExprPtr& expr) {
  return (expr->is_call("cast") ? expr->children[0] : expr)->is<Attribute>();
}

// What the other conditions say of one side of `equality` holds for the other.
Exprs through_equality(const ExprPtr& equality, const Exprs& conditions) {
  Exprs inferred;
  for (std::size_t side = 0; side < 2; ++side) {
    const ExprPtr& from = equality->children[side];
    const ExprPtr& to = equality->children[1 - side];
    if (!from->is<Attribute>() || !is_column_or_its_cast(to)) continue;
    for (const ExprPtr& condition : conditions) {
      if (condition == equality || condition->is_call("isnotnull")) continue;
      const ExprPtr moved = substitute(condition, {{id_of(from), to}});
      const bool trivial = moved->is_call("=") && same_meaning(moved->children[0], moved->children[1]);
      if (moved != condition && !trivial) inferred.push_back(moved);
    }
  }
  return inferred;
}

// The conditions, said of the items that compute their parts.
Exprs through_items(const Exprs& conditions, const Exprs& items) {
  if (conditions.empty()) return {};
  const Exprs aliases = filtered(
      items, [](const ExprPtr& item) { return item->is<Alias>() && !is_constant(item->children[0]); });
  const ColumnIds kept = ids_of(filtered(items, &Expr::is<Attribute>));
  Exprs result =
      filtered(conditions, [&](const ExprPtr& condition) { return is_subset(references(condition), kept); });
  for (const ExprPtr& condition : conditions) {
    ColumnIds available = kept;
    const ExprPtr renamed = rewrite_down(condition, [&](const ExprPtr& part) {
      const auto item =
          std::ranges::find_if(aliases, [&](const ExprPtr& each) { return same_meaning(each, part); });
      if (item == aliases.end()) return part;
      available.insert(id_of(*item));
      return attribute_of(*item);
    });
    if (renamed != condition && is_subset(references(renamed), available)) result.push_back(renamed);
  }
  return result;
}

}  // namespace

void Conditions::add(const Exprs& conditions) {
  for (const ExprPtr& condition : conditions) {
    if (meanings_.insert(condition_key(condition)).second) list_.push_back(condition);
  }
}

bool Conditions::contains(const ExprPtr& condition) const {
  return meanings_.contains(condition_key(condition));
}

Exprs with_consequences(const Exprs& conditions) {
  const Exprs usable = filtered(conditions, [](const ExprPtr& condition) {
    return is_deterministic(condition) && !references(condition).empty();
  });
  Conditions all(usable);
  for (const ExprPtr& condition : usable) {
    if (condition->is_call("=")) all.add(through_equality(condition, usable));
  }
  for (const ExprPtr& condition : usable) {
    const ExprPtr& not_null = condition->is_call("isnotnull") ? condition->children[0] : condition;
    all.add(transformed(null_intolerant_columns(not_null),
                        [](const ExprPtr& column) { return call("isnotnull", {column}); }));
  }
  return all.list();
}

const Exprs& Constraints::of(const PlanPtr& plan) {
  if (const auto found = known_.find(plan); found != known_.end()) return found->second;
  return known_.emplace(plan, derive(plan)).first->second;
}

Exprs Constraints::unknown(const Exprs& conditions, const PlanPtr& plan) {
  const Conditions known(of(plan));
  return filtered(conditions, [&](const ExprPtr& condition) {
    if (condition->is_call("isnotnull") && condition->children[0]->is<Attribute>()) {
      const ExprPtr column = find_column(plan->output(), id_of(condition->children[0]));
      if (column && !column->nullable) return false;
    }
    return !known.contains(condition);
  });
}

Exprs Constraints::derive(const PlanPtr& plan) {
  if (const auto* node = plan->as<Filter>())
    return with_consequences(of(plan->child()) + conjuncts(node->condition));
  if (const auto* node = plan->as<Project>()) return through_items(of(plan->child()), node->items);
  if (const auto* node = plan->as<Aggregate>())
    return through_items(of(plan->child()), filtered(node->items, std::not_fn(has_aggregate)));
  if (const auto* node = plan->as<Generate>()) return through_items(of(plan->child()), node->kept);
  if (plan->is<Join>()) return of_join(plan);
  if (plan->is<Union>()) return of_union(plan);
  const bool keeps_columns = plan->is<Sort>() || plan->is<Limit>() || plan->is<Window>() ||
                             plan->is<Repartition>() || plan->is<Sample>() || plan->is<WindowGroupLimit>() ||
                             plan->is<EvalPython>();
  return keeps_columns ? of(plan->child()) : Exprs{};
}

Exprs Constraints::of_join(const PlanPtr& plan) {
  const Join& join = *plan->as<Join>();
  if (join.type == JoinType::FullOuter) return {};
  if (join.type == JoinType::RightOuter) return of(plan->child(1));
  if (is_inner(join.type))
    return with_consequences(of(plan->child(0)) + of(plan->child(1)) + conjuncts(join.condition));
  if (join.type != JoinType::LeftSemi) return of(plan->child(0));
  return through_items(with_consequences(of(plan->child(0)) + conjuncts(join.condition)), plan->output());
}

Exprs Constraints::of_union(const PlanPtr& plan) {
  Exprs shared = of(plan->child(0));
  for (const PlanPtr& child : plan->children() | std::views::drop(1)) {
    if (shared.empty()) break;
    const Conditions own(substitute(of(child), by_position(child->output(), plan->output())));
    shared = filtered(shared, [&](const ExprPtr& condition) { return own.contains(condition); });
  }
  return substitute(shared, by_position(plan->output(), plan->output()));
}

}  // namespace firedrill::rules
