// Mirrors EliminateOuterJoin. A filter that rejects the padded rows turns an outer join into an inner one,
// and a side that nothing reads is dropped if it cannot change which rows come out.
#include "engine/expr/evaluator.hpp"
#include "engine/optimizer/constraints.hpp"
#include "engine/optimizer/rewriting.hpp"

namespace firedrill::rules {
namespace {

bool rejects_nulls_of(const ExprPtr& condition, const PlanPtr& side) {
  if (references(condition).empty() || !reads_only(condition, side)) return false;
  const ExprPtr padded = substitute(
      condition, by_position(side->output(), transformed(side->output(), [](const ExprPtr& column) {
                               return null_literal(column->type);
                             })));
  if (!is_constant(padded)) return false;
  try {
    return !is_true(literal(evaluate_constant(padded)));
  } catch (const SparkError&) {
    return false;
  }
}

PlanPtr without_rejected_padding(const PlanPtr& plan) {
  using enum JoinType;
  const PlanPtr& child = plan->child();
  const Join& join = *child->as<Join>();
  const Exprs conditions = with_consequences(conjuncts(plan->as<Filter>()->condition));
  const auto survives_padding = [&](std::size_t side) {
    return std::ranges::none_of(conditions, [&](const ExprPtr& condition) {
      return rejects_nulls_of(condition, child->child(side));
    });
  };
  const bool keeps_left = join.type != RightOuter && survives_padding(1);
  const bool keeps_right = join.type != LeftOuter && survives_padding(0);
  const JoinType type =
      keeps_left ? (keeps_right ? FullOuter : LeftOuter) : (keeps_right ? RightOuter : Inner);
  return type == join.type ? plan
                           : with_children(plan, {with_join(child, type, join.condition, child->children())});
}

ColumnIds equality_keys_of(const ExprPtr& condition, const PlanPtr& side, const PlanPtr& other) {
  ColumnIds keys;
  for (const ExprPtr& part : conjuncts(condition)) {
    for (std::size_t own = 0; part->is_call("=") && own < 2; ++own) {
      const ExprPtr& key = part->children[own];
      if (key->is<Attribute>() && reads_only(key, side) && reads_only(part->children[1 - own], other))
        keys.insert(id_of(key));
    }
  }
  return keys;
}

// `reader` is a Project or an Aggregate, right above the join.
PlanPtr without_unread_side(const PlanPtr& reader, bool duplicates_are_ignored) {
  const PlanPtr& child = reader->child();
  const auto* join = child->as<Join>();
  if (join == nullptr || (join->type != JoinType::LeftOuter && join->type != JoinType::RightOuter))
    return reader;
  const PlanPtr& kept = child->child(join->type == JoinType::LeftOuter ? 0 : 1);
  const PlanPtr& other = child->child(join->type == JoinType::LeftOuter ? 1 : 0);
  if (!is_subset(references(reader->expressions()), ids_of(kept->output()))) return reader;
  const bool harmless =
      duplicates_are_ignored || is_unique_on(other, equality_keys_of(join->condition, other, kept));
  return harmless ? with_children(reader, {kept}) : reader;
}

PlanPtr simplify_outer_join(const PlanPtr& plan) {
  using enum JoinType;
  if (plan->is<Project>()) return without_unread_side(plan, false);
  if (const auto* aggregate = plan->as<Aggregate>(); aggregate != nullptr && ignores_duplicates(*aggregate)) {
    const PlanPtr& child = plan->child();
    const bool across_project = child->is<Project>() && all_deterministic(child->expressions());
    return across_project ? with_children(plan, {without_unread_side(child, true)})
                          : without_unread_side(plan, true);
  }
  const Join* join = plan->is<Filter>() ? plan->child()->as<Join>() : nullptr;
  const bool is_outer =
      join != nullptr && (join->type == LeftOuter || join->type == RightOuter || join->type == FullOuter);
  return is_outer ? without_rejected_padding(plan) : plan;
}

}  // namespace

PlanPtr eliminate_outer_join(const PlanPtr& plan, const Context& /*context*/) {
  return rewrite_down(plan, simplify_outer_join);
}

}  // namespace firedrill::rules
