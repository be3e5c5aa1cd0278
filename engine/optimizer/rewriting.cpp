#include "engine/optimizer/rewriting.hpp"

#include <ranges>

#include "engine/expr/display.hpp"

namespace firedrill::rules {
namespace {

constexpr int kMostInlinedNodes = 1000;
constexpr int kMostInlinedDepth = 200;

bool fits(const ExprPtr& expr, int depth, int& nodes) {
  if (expr->is<Literal>()) return true;
  if (++nodes > kMostInlinedNodes || depth > kMostInlinedDepth) return false;
  return std::ranges::all_of(expr->children,
                             [&](const ExprPtr& child) { return fits(child, depth + 1, nodes); });
}

bool is_boolean_literal(const ExprPtr& expr, bool value) {
  const auto* constant = expr->as<Literal>();
  return constant != nullptr && expr->type.is(TypeKind::Boolean) && constant->value.is_valid(0) &&
         constant->value.at<bool>(0) == value;
}

using PartTest = std::function<bool(const Expr&)>;

// An Aggregate of only the keys and aggregate calls, under a Project that does the rest.
PlanPtr split_aggregate(const PlanPtr& plan, const PartTest& is_wanted) {
  const Aggregate& aggregate = *plan->as<Aggregate>();
  Exprs below;
  Exprs above = transformed(
      aggregate.items, [&](const ExprPtr& item) { return lift_aggregates(item, aggregate.keys, below); });
  if (std::ranges::none_of(above, [&](const ExprPtr& item) { return any_node(item, is_wanted); }))
    return plan;
  return project(std::move(above), make_plan(Aggregate{aggregate.keys, std::move(below)}, plan->children()));
}

// A part that reads both sides of a join can only be computed after it.
PlanPtr lift_out_of_join(const PlanPtr& plan, const PartTest& is_wanted) {
  const Join& join = *plan->as<Join>();
  Exprs kept;
  Exprs lifted;
  for (const ExprPtr& condition : conjuncts(join.condition)) {
    const bool needs_both = any_node(condition, [&](const Expr& part) {
      return is_wanted(part) && !reads_only(make_expr(part), plan->child(0)) &&
             !reads_only(make_expr(part), plan->child(1));
    });
    (needs_both ? lifted : kept).push_back(condition);
  }
  if (lifted.empty()) return plan;
  if (!is_inner(join.type)) {
    fail_analysis(
        has_node<Subquery>(lifted[0])
            ? "UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.UNSUPPORTED_CORRELATED_EXPRESSION_IN_JOIN_CONDITION"
            : "UNSUPPORTED_FEATURE.PYTHON_UDF_IN_ON_CLAUSE",
        "The condition \"" + pretty_name(lifted[0]) +
            "\" reads both sides of the join, which only an inner join supports.");
  }
  return filter(lifted, with_join(plan, join.type, conjunction(kept), plan->children()));
}

}  // namespace

PlanPtr rewrite_expressions(const PlanPtr& plan, const ExprRewrite& rewrite) {
  const ExprRewrite whole = [&](const ExprPtr& expr) {
    return expr->children.empty() && !expr->is<Call>() ? expr : rewrite_up(expr, rewrite);
  };
  return rewrite_up(plan, [&](const PlanPtr& node) {
    const auto* projection = node->as<Project>();
    if (projection == nullptr) return with_expressions(node, whole);
    // A Project may be very wide, so it is copied only if it changes.
    Exprs items;
    for (const auto [index, item] : std::views::enumerate(projection->items)) {
      if (item->is<Attribute>()) continue;
      ExprPtr rewritten = whole(item);
      if (rewritten == item) continue;
      if (items.empty()) items = projection->items;
      items[index] = std::move(rewritten);
    }
    return items.empty() ? node : project(std::move(items), node->child());
  });
}

bool any_expression(const PlanPtr& node, const std::function<bool(const ExprPtr&)>& test) {
  if (const auto* projection = node->as<Project>()) return std::ranges::any_of(projection->items, test);
  return std::ranges::any_of(node->expressions(), test);
}

bool is_true(const ExprPtr& expr) { return is_boolean_literal(expr, true); }
bool is_false(const ExprPtr& expr) { return is_boolean_literal(expr, false); }
bool is_null(const ExprPtr& expr) { return expr->is<Literal>() && expr->as<Literal>()->value.is_null(0); }
bool is_inner(JoinType type) { return type == JoinType::Inner || type == JoinType::Cross; }
bool all_deterministic(const Exprs& exprs) { return std::ranges::all_of(exprs, is_deterministic); }

bool reads_only(const ExprPtr& expr, const PlanPtr& plan) {
  return std::ranges::all_of(references(expr),
                             [&](ColumnId id) { return find_column(plan->output(), id) != nullptr; });
}

Replacements definitions(const Exprs& items) {
  Replacements values;
  for (const ExprPtr& item : items) {
    if (item->is<Alias>()) values.emplace(id_of(item), item->children[0]);
  }
  return values;
}

bool is_modest(const Exprs& exprs) {
  int nodes = 0;
  return std::ranges::all_of(exprs, [&](const ExprPtr& expr) { return fits(expr, 0, nodes); });
}

Exprs inline_into(const Exprs& items, const Replacements& replacements) {
  return transformed(items, [&](const ExprPtr& item) {
    const ExprPtr value = substitute(item, replacements);
    return item->is<Alias>() ? value : redefined(item, value);
  });
}

PlanPtr empty_like(const PlanPtr& plan) {
  return make_plan(LocalRelation{plan->output(), Batch::empty(schema_of(plan->output()))});
}

bool is_empty_relation(const PlanPtr& plan) {
  return plan->is<LocalRelation>() && plan->as<LocalRelation>()->rows.rows == 0;
}

PlanPtr with_join(const PlanPtr& plan, JoinType type, const ExprPtr& condition, Plans children) {
  Join join = *plan->as<Join>();
  join.type = type;
  join.condition = condition;
  return make_plan(std::move(join), std::move(children));
}

bool only_groups(const Aggregate& aggregate) {
  return !aggregate.keys.empty() && std::ranges::none_of(aggregate.items, has_aggregate);
}

bool ignores_duplicates(const Aggregate& aggregate) {
  static const std::set<std::string_view> kUnaffected{"min", "max", "bit_and", "bit_or", "collect_set"};
  const auto counts_rows = [](const Expr& node) {
    const auto* call = node.as<AggregateCall>();
    return is_aggregate_call(node) &&
           (call == nullptr || !(call->distinct || kUnaffected.contains(call->name)));
  };
  return all_deterministic(aggregate.keys + aggregate.items) &&
         std::ranges::none_of(aggregate.items,
                              [&](const ExprPtr& item) { return any_node(item, counts_rows); });
}

bool is_unique_on(const PlanPtr& plan, const ColumnIds& columns) {
  const auto values_of = [&](const Exprs& items) {
    return transformed(columns_among(items, columns), without_alias);
  };
  if (const auto* aggregate = plan->as<Aggregate>()) {
    const Exprs values = values_of(aggregate->items);
    return std::ranges::all_of(aggregate->keys, [&](const ExprPtr& key) { return has_meaning(values, key); });
  }
  if (const auto* projection = plan->as<Project>())
    return is_unique_on(plan->child(), ids_of(filtered(values_of(projection->items), &Expr::is<Attribute>)));
  const auto* join = plan->as<Join>();
  const bool keeps_rows =
      plan->is<Filter>() || plan->is<Sort>() || plan->is<Limit>() || plan->is<Repartition>() ||
      plan->is<Window>() ||
      (join != nullptr && (join->type == JoinType::LeftSemi || join->type == JoinType::LeftAnti));
  return keeps_rows && is_unique_on(plan->child(), columns);
}

PlanPtr compute_below(const PlanPtr& node, const PartTest& is_wanted, const ComputeColumn& compute) {
  if (!any_expression(node, [&](const ExprPtr& expr) { return any_node(expr, is_wanted); })) return node;
  const PlanPtr split = node->is<Aggregate>() ? split_aggregate(node, is_wanted)
                        : node->is<Join>()    ? lift_out_of_join(node, is_wanted)
                                              : node;
  if (split != node)
    return compute_below(with_children(split, {compute_below(split->child(), is_wanted, compute)}), is_wanted,
                         compute);

  Plans children = node->children();
  std::vector<std::pair<ExprPtr, ExprPtr>> computed;
  const ExprRewrite to_column = [&](const ExprPtr& part) {
    if (!is_wanted(*part)) return part;
    for (const auto& [earlier, column] : computed) {
      if (is_deterministic(part) && same_meaning(earlier, part)) return column;
    }
    return computed
        .emplace_back(part,
                      compute(part, reads_only(part, children.front()) ? children.front() : children.back()))
        .second;
  };
  const Exprs rewritten =
      transformed(node->expressions(), [&](const ExprPtr& expr) { return rewrite_up(expr, to_column); });
  const PlanPtr result =
      node->rebuilt(children, [next = rewritten.begin()](const ExprPtr&) mutable { return *next++; });
  return project_if_needed(node->output(), result);
}

}  // namespace firedrill::rules
