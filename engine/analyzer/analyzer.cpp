#include "engine/analyzer/analyzer.hpp"

#include <fmt/format.h>

#include "engine/analyzer/errors.hpp"
#include "engine/analyzer/relations/relations.hpp"
#include "engine/base/limits.hpp"
#include "engine/expr/evaluator.hpp"
#include "engine/plan/size_limit.hpp"

namespace firedrill::analysis {
namespace {

std::int64_t bind_row_count(const ast::ExpressionPtr& written, std::string_view clause, const PlanPtr& input,
                            const Environment& env) {
  Scope scope{env, input};
  const ExprPtr count = bind_expression(written, scope);
  const auto refuse = [&](std::string_view reason, std::string_view detail) {
    fail_analysis(fmt::format("INVALID_LIMIT_LIKE_EXPRESSION.{}", reason),
                  fmt::format("The limit like expression {} is invalid. The {} expression must {}.",
                              in_quotes(count), clause, detail));
  };
  if (!is_constant(count)) refuse("IS_UNFOLDABLE", "evaluate to a constant value");
  if (!count->type.is(TypeKind::Integer))
    refuse("DATA_TYPE", "be integer type, but got " + in_quotes(count->type));
  const Column value = evaluate_constant(count);
  if (value.is_null(0)) refuse("IS_NULL", "not be null");
  if (value.integer(0) < 0)
    refuse("IS_NEGATIVE", fmt::format("be equal to or greater than 0, but got {}", value.integer(0)));
  return value.integer(0);
}

PlanPtr bind_with(const ast::With& node, const ast::RelationPtr& query, Environment env) {
  for (const auto& [name, definition] : node.definitions)
    env.common_tables.emplace_back(name, bind_relation(definition, env));
  return bind_relation(query, env);
}

PlanPtr bind_having(const ast::Having& node, const ast::RelationPtr& below, const Environment& env) {
  const auto* select_list = below->as<ast::Project>();
  const auto* grouped = below->as<ast::Aggregate>();
  if (select_list == nullptr && grouped == nullptr)
    return bind_filter(node.condition, bind_relation(below, env), env, true);
  return bind_aggregate(grouped != nullptr ? *grouped : ast::Aggregate{.items = select_list->items},
                        node.condition, bind_relation(below->inputs[0], env), env);
}

PlanPtr bind_map_in_python(const ast::MapInPython& node, const PlanPtr& input, const Environment& env) {
  Scope scope{env, input};
  const Exprs keys = bind_items(node.keys, scope).items;
  const Exprs computed = filtered(keys, [](const ExprPtr& key) { return key->is<Alias>(); });
  const PlanPtr plan = exposing(scope.plan, keys);
  return make_plan(MapInPython{node.function, attributes_of(keys), input->output(),
                               new_attributes(node.function->return_type.fields())},
                   {project_if_needed(plan->output() + computed, plan)});
}

PlanPtr bind_relation_node(const ast::Relation& relation, const Environment& env) {
  const auto input = [&](std::size_t index = 0) { return bind_relation(relation.inputs[index], env); };
  return std::visit(
      Overloaded{
          [&](const ast::Resolved& node) { return node.plan; },
          [&](const ast::Table& node) { return bind_table(node, env); },
          [&](const ast::OneRow&) { return one_row(); },
          [&](const ast::Values& node) { return bind_values(node, env); },
          [&](const ast::TableFunction& node) { return bind_table_function(node, env); },
          [&](const ast::Project& node) { return bind_project(node, input(), env); },
          [&](const ast::WithColumns& node) { return bind_with_columns(node, input(), env); },
          [&](const ast::RenameColumns& node) { return bind_rename_columns(node, input(), env); },
          [&](const ast::Drop& node) { return bind_drop(node, input(), env); },
          [&](const ast::Filter& node) { return bind_filter(node.condition, input(), env); },
          [&](const ast::Having& node) { return bind_having(node, relation.inputs[0], env); },
          [&](const ast::Aggregate& node) { return bind_aggregate(node, nullptr, input(), env); },
          [&](const ast::Pivot& node) { return bind_pivot(node, input(), env); },
          [&](const ast::Unpivot& node) { return bind_unpivot(node, input(), env); },
          [&](const ast::Sort& node) { return bind_sort(node, input(), env); },
          [&](const ast::Limit& node) {
            const PlanPtr rows = input();
            return make_plan(Limit{.count = bind_row_count(node.count, "limit", rows, env)}, {rows});
          },
          [&](const ast::Offset& node) {
            const PlanPtr rows = input();
            return make_plan(Limit{.offset = bind_row_count(node.count, "offset", rows, env)}, {rows});
          },
          [&](const ast::Distinct& node) {
            return bind_distinct(node, input(), env, relation.inputs[0]->as<ast::Resolved>() == nullptr);
          },
          [&](const ast::Join& node) { return bind_join(node, input(), relation.inputs[1], env); },
          [&](const ast::SetOperation& node) {
            const PlanPtr left = input(0);
            return bind_set_operation(node, left, input(1), env);
          },
          [&](const ast::LateralView& node) { return bind_lateral_view(node, input(), env); },
          [&](const ast::Rename& node) { return bind_rename(node, input()); },
          [&](const ast::With& node) { return bind_with(node, relation.inputs[0], env); },
          [&](const ast::Hint& node) { return bind_hint(node, input(), env); },
          [&](const ast::Repartition& node) { return bind_repartition(node, input(), env); },
          [&](const Sample& node) { return make_plan(node, {input()}); },
          [&](const ast::MapInPython& node) { return bind_map_in_python(node, input(), env); },
      },
      relation.node);
}

}  // namespace

PlanPtr bind_relation(const ast::RelationPtr& relation, const Environment& env) {
  try {
    PlanPtr plan = bind_relation_node(*relation, env);
    limits::check(
        plan->depth(), limits::kPlanDepth, "transformations in a chain",
        "Add many columns at once with withColumns or select, or write the rows out and read them again");
    limits::check(std::ssize(plan->output()), limits::kColumns, "columns");
    if (relation->inputs.size() > 1) limit_plan_size(plan);
    return plan;
  } catch (SparkError& error) {
    error.locate(relation->origin);
    throw;
  }
}

}  // namespace firedrill::analysis

firedrill::PlanPtr firedrill::analyze(const ast::RelationPtr& relation, const AnalysisContext& context) {
  return analysis::bind_relation(relation, {context});
}
