// Joins: on a condition, USING, NATURAL and LATERAL.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/analyzer/errors.hpp"
#include "engine/analyzer/relations/relations.hpp"
#include "engine/base/text.hpp"

namespace firedrill::analysis {
namespace {

// In `a.k == b.k` where both frames have the same column, Spark takes the sides to be the left's and the
// right's.
ast::ExpressionPtr with_self_join_sides(const ast::ExpressionPtr& condition, const Plans& sides,
                                        const Environment& env) {
  const auto* function = condition->as<ast::Function>();
  if (function == nullptr) return condition;
  ast::Expressions children = condition->children;
  const auto frame_id = [&](const ast::ExpressionPtr& side) -> std::optional<ColumnId> {
    const auto* name = side->as<ast::Name>();
    const ExprPtr column = name != nullptr && name->frame ? frame_column(*name, env) : nullptr;
    return column && column->is<Attribute>() ? std::optional(id_of(column)) : std::nullopt;
  };
  const bool compares =
      function->name == "=" || function->name == "==" || function->name == "<=>" || function->name == "!=";
  const std::optional<ColumnId> id = compares && children.size() == 2 ? frame_id(children[0]) : std::nullopt;
  if (id && id == frame_id(children[1])) {
    for (std::size_t side = 0; side < 2; ++side) {
      // A frame of its own, which no self-join can hold twice.
      const PlanPtr frame = make_plan(LocalRelation{.columns = sides[side]->output()});
      children[side] =
          ast::make_expression(ast::Name{{children[side]->as<ast::Name>()->parts.back()}, frame});
    }
  } else {
    for (ast::ExpressionPtr& child : children) child = with_self_join_sides(child, sides, env);
  }
  return ast::make_expression(condition->node, std::move(children), condition->origin);
}

ExprPtr bind_condition(const ast::ExpressionPtr& written, const Plans& sides, const Environment& env) {
  if (!written) return nullptr;
  Scope scope{env, make_plan(Join{}, sides)};
  ExprPtr condition =
      bind_expression(sides[1]->is<Renewed>() ? with_self_join_sides(written, sides, env) : written, scope);
  refuse_aggregates(condition, "Join");
  refuse_windows(condition, "Join");
  refuse_generators(condition);
  if (!condition->type.is(TypeKind::Boolean)) {
    fail_analysis("JOIN_CONDITION_IS_NOT_BOOLEAN_TYPE",
                  fmt::format(R"(The join condition {} has the invalid type {}, expected "BOOLEAN".)",
                              in_quotes(condition), in_quotes(condition->type)));
  }
  return condition;
}

Exprs using_keys(const ast::Path& names, const PlanPtr& side, std::string_view side_name,
                 const Environment& env) {
  Exprs keys;
  for (const std::string& name : names) {
    const Exprs found = env.named(side->output(), name);
    if (found.empty()) {
      std::vector<std::string> columns;
      for (const ExprPtr& column : side->output()) columns.push_back(backquoted(name_of(column)));
      std::ranges::sort(columns);
      fail_analysis(
          "UNRESOLVED_USING_COLUMN_FOR_JOIN",
          fmt::format(
              "USING column {0} cannot be resolved on the {1} side of the join. The {1}-side columns: [{2}].",
              backquoted(name), side_name, fmt::join(columns, ", ")));
    }
    keys.push_back(found[0]);
  }
  return keys;
}

// The keys come first, once, and then the other columns of each side.
PlanPtr join_using(JoinType type, const ast::Path& names, const Plans& sides, const Environment& env) {
  const Exprs left = using_keys(names, sides[0], "left", env);
  const Exprs right = using_keys(names, sides[1], "right", env);
  Exprs equalities;
  for (std::size_t index = 0; index < names.size(); ++index)
    equalities.push_back(call("=", {left[index], right[index]}, env.conf));
  const PlanPtr join = make_plan(Join{type, conjunction(equalities)}, sides);

  const auto joined = [&](const ExprPtr& key) { return find_column(join->output(), id_of(key)); };
  Exprs items;
  for (std::size_t index = 0; index < names.size(); ++index) {
    items.push_back(type == JoinType::FullOuter
                        ? alias(call("coalesce", {joined(left[index]), joined(right[index])}, env.conf),
                                name_of(left[index]))
                        : joined((type == JoinType::RightOuter ? right : left)[index]));
  }
  const ColumnIds keys = ids_of(left + right);
  const ColumnIds shown = ids_of(items);
  Exprs hidden;
  for (const ExprPtr& column : join->output()) {
    if (!shown.contains(id_of(column))) (keys.contains(id_of(column)) ? hidden : items).push_back(column);
  }
  return make_plan(HiddenKeys{std::move(hidden)}, {project(std::move(items), join)});
}

PlanPtr join_laterally(const ast::Join& node, const PlanPtr& left, const ast::RelationPtr& right,
                       const Environment& env) {
  if (node.type != JoinType::Inner && node.type != JoinType::Cross && node.type != JoinType::LeftOuter) {
    fail_analysis(
        "INVALID_LATERAL_JOIN_TYPE",
        fmt::format("The {} JOIN with LATERAL correlation is not allowed.", join_type_name(node.type)));
  }
  if (node.natural || !node.using_columns.empty())
    fail_analysis("UNSUPPORTED_FEATURE.LATERAL_JOIN_USING",
                  "The feature is not supported: JOIN USING with LATERAL correlation.");
  const ExprPtr subquery = correlated_subquery(Subquery::Kind::Exists, right, {env, left});
  const PlanPtr columns =
      with_all_ids_new(make_plan(LocalRelation{.columns = subquery->as<Subquery>()->plan->output()}));
  const ExprPtr condition = bind_condition(node.condition, {left, columns}, env);
  return project_if_needed(join_output(node.type, left->output(), columns->output(), nullptr),
                           make_plan(LateralJoin{node.type, subquery, columns->output(), condition},
                                     {exposing(left, {subquery, condition})}));
}

}  // namespace

PlanPtr apart_from(const PlanPtr& left, const PlanPtr& right) {
  const ColumnIds taken = ids_of(left->output() + hidden_keys(left));
  NewIds new_ids;
  for (const ColumnId id : ids_of(right->output() + hidden_keys(right))) {
    if (taken.contains(id)) new_ids.emplace(id, new_column_id());
  }
  return new_ids.empty() ? right : make_plan(Renewed{right, new_ids}, {with_new_ids(right, new_ids)});
}

PlanPtr bind_join(const ast::Join& node, const PlanPtr& left, const ast::RelationPtr& right,
                  const Environment& env) {
  if (node.lateral) return join_laterally(node, left, right, env);
  const Plans sides{left, apart_from(left, bind_relation(right, env))};
  if (node.natural) {
    ast::Path shared;
    for (const ExprPtr& column : left->output()) {
      if (!env.named(sides[1]->output(), name_of(column)).empty()) shared.push_back(name_of(column));
    }
    return join_using(node.type, shared, sides, env);
  }
  if (!node.using_columns.empty()) return join_using(node.type, node.using_columns, sides, env);
  const ExprPtr condition = bind_condition(node.condition, sides, env);
  const Plans widened = exposing(make_plan(Join{}, sides), {condition})->children();
  return project_if_needed(join_output(node.type, sides[0]->output(), sides[1]->output(), nullptr),
                           make_plan(Join{node.type, condition}, widened));
}

}  // namespace firedrill::analysis
