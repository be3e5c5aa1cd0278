// Mirrors ReplaceIntersectWithSemiJoin, ReplaceExceptWithAntiJoin, RewriteIntersectAll and RewriteExceptAll.
#include "engine/functions/cast/cast.hpp"
#include "engine/optimizer/rewriting.hpp"

namespace firedrill::rules {
namespace {

PlanPtr as_distinct_join(const PlanPtr& plan, JoinType type) {
  const Exprs& left = plan->child(0)->output();
  Exprs equalities;
  for (const ExprPtr& column : left)
    equalities.push_back(call("<=>", {column, plan->child(1)->output()[equalities.size()]}));
  return make_plan(Deduplicate{left}, {make_plan(Join{type, conjunction(equalities)}, plan->children())});
}

// Counts each row on both sides, and repeats it as often as the operation leaves it.
PlanPtr as_counted_rows(const PlanPtr& plan, bool intersect, const Conf& conf) {
  const auto tagged = [&](std::size_t side, const Exprs& tags) {
    return project(transformed(tags, [](const ExprPtr& tag) { return alias(tag, "vcol"); }) +
                       plan->child(side)->output(),
                   plan->child(side));
  };
  const ExprPtr yes = boolean_literal(true);
  const ExprPtr no = null_literal(TypeKind::Boolean);
  const PlanPtr both =
      make_plan(Union{}, intersect ? Plans{tagged(0, {yes, no}), tagged(1, {no, yes})}
                                   : Plans{tagged(0, {long_literal(1)}), tagged(1, {long_literal(-1)})});
  const Exprs& tags = both->output();
  const Exprs columns(tags.begin() + (intersect ? 2 : 1), tags.end());
  const ExprPtr total = alias(intersect ? call("least", {call("count", {tags[0]}), call("count", {tags[1]})})
                                        : call("sum", {tags[0]}, conf),
                              "copies");
  const ExprPtr copies = attribute_of(total);
  const PlanPtr counted = filter({call(">", {copies, long_literal(0)})},
                                 make_plan(Aggregate{columns, columns + Exprs{total}}, {both}));
  const ExprPtr repeat =
      call("explode", {call("array_repeat", {yes, implicit_cast(copies, TypeKind::Integer, conf)})});
  return project(columns, generate(repeat, new_attributes(repeat->type.fields()), counted));
}

}  // namespace

PlanPtr replace_set_operations(const PlanPtr& plan, const Context& context) {
  return rewrite_up(plan, [&](const PlanPtr& node) {
    const auto* operation = node->as<RowComparison>();
    if (operation == nullptr) return node;
    if (operation->all) return as_counted_rows(node, operation->intersect, context.conf);
    return as_distinct_join(node, operation->intersect ? JoinType::LeftSemi : JoinType::LeftAnti);
  });
}

}  // namespace firedrill::rules
