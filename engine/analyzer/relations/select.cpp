// Select lists: names, generators, lateral column aliases and windows.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/analyzer/errors.hpp"
#include "engine/analyzer/relations/relations.hpp"
#include "engine/expr/display.hpp"

namespace firedrill::analysis {
namespace {

// A cast of a column keeps the column's name. In SQL that holds for one cast only.
std::optional<std::string> item_name(const ast::Expression& expression) {
  if (expression.as<ast::Cast>() == nullptr) return own_name(expression);
  const bool in_sql = expression.origin && expression.origin->sql;
  return in_sql ? own_name(*expression.children[0]) : item_name(*expression.children[0]);
}

ExprPtr named_item(const ast::Expression& expression, const ExprPtr& value) {
  if (const auto* named = expression.as<ast::Alias>()) {
    if (named->names.size() > 1) {
      fail_analysis(
          "MULTI_ALIAS_WITHOUT_GENERATOR",
          fmt::format("Multi part aliasing ({}) is not supported with {} as it is not a generator function.",
                      fmt::join(named->names, ", "), in_quotes(value)));
    }
    Expr item = *alias(value, named->names[0]);
    if (!named->metadata.empty()) std::get<Alias>(item.node).metadata = named->metadata;
    return make_expr(std::move(item));
  }
  if (expression.as<ast::Name>() != nullptr && value->is<Attribute>() && !value->spelling) return value;
  const bool is_bare_call = value->is<Call>() && value->children.empty();  // current_date
  const std::optional<std::string> name = is_bare_call ? std::nullopt : item_name(expression);
  return name ? alias(value, *name) : as_named(value);
}

void refuse_nested_generators(const ExprPtr& value) {
  if (std::ranges::any_of(value->children, has_node<GeneratorCall>))
    fail_nested_generator(pretty_name(value));
}

// Computes, in Projects below, the items that later items read.
PlanPtr add_lateral_aliases(Exprs& items, PlanPtr input) {
  for (;;) {
    const Exprs aliases = filtered(items, [](const ExprPtr& item) { return item->is<Alias>(); });
    const Exprs needed = columns_among(aliases, references(aliases));
    Exprs ready = filtered(
        needed, [&](const ExprPtr& item) { return columns_among(needed, references(item)).empty(); });
    if (ready.empty()) return input;
    const ColumnIds done = ids_of(ready);
    for (ExprPtr& item : items) {
      if (done.contains(id_of(item))) item = attribute_of(item);
    }
    const Exprs columns = input->output();
    input = add_windows(ready, input);
    input = project(columns + ready, input);
  }
}

}  // namespace

Exprs generator_columns(const ExprPtr& generator, const std::vector<std::string>& names) {
  Schema fields = generator->type.fields();
  if (!names.empty() && names.size() != fields.size()) {
    fail_analysis("UDTF_ALIAS_NUMBER_MISMATCH",
                  fmt::format("The generator {} gives {} columns, but has the aliases {}.",
                              in_quotes(generator), fields.size(), fmt::join(names, ", ")));
  }
  for (std::size_t index = 0; index < fields.size(); ++index) {
    if (!names.empty()) fields[index].name = names[index];
    fields[index].nullable |= generator->as<GeneratorCall>()->outer;
  }
  return new_attributes(fields);
}

void add_item(const ast::ExpressionPtr& expression, Scope& scope, SelectList& list) {
  if (const auto* star = expression->as<ast::Star>()) {
    list.items = std::move(list.items) + expand_star(*star, scope);
    return;
  }
  const auto* named = expression->as<ast::Alias>();
  ast::ExpressionPtr unnamed = expression;
  while (unnamed->as<ast::Alias>() != nullptr) unnamed = unnamed->children[0];
  const ExprPtr value = bind_expression(unnamed, scope);
  refuse_nested_generators(value);
  if (value->is<GeneratorCall>()) {
    list.generators.emplace_back(value,
                                 generator_columns(value, named != nullptr ? named->names : ast::Path{}));
    list.items = std::move(list.items) + list.generators.back().second;
    if (named != nullptr) scope.lateral_aliases = scope.lateral_aliases + list.generators.back().second;
    return;
  }
  list.items.push_back(named_item(*expression, value));
  if (named != nullptr) scope.lateral_aliases.push_back(list.items.back());
}

SelectList bind_items(const ast::Expressions& expressions, Scope& scope) {
  SelectList list;
  for (const ast::ExpressionPtr& expression : expressions) add_item(expression, scope, list);
  scope.lateral_aliases.clear();
  return list;
}

PlanPtr select_without_aggregates(SelectList list, PlanPtr input) {
  for (const auto& [generator, columns] : list.generators) {
    if (!columns_among(filtered(list.items, [](const ExprPtr& item) { return item->is<Alias>(); }),
                       references(generator))
             .empty()) {
      fail_analysis(
          "UNSUPPORTED_FEATURE.LATERAL_COLUMN_ALIAS_IN_GENERATOR",
          fmt::format("The feature is not supported: Referencing a lateral column alias in generator {}.",
                      in_quotes(generator)));
    }
  }

  for (auto& [generator, columns] : list.generators) {
    Exprs call{generator};
    input = add_windows(call, input);
    input = generate(call[0], std::move(columns), input);
  }
  input = add_lateral_aliases(list.items, input);
  input = add_windows(list.items, input);
  return project(std::move(list.items), input);
}

PlanPtr select(SelectList list, const Scope& scope) {
  Exprs computed = filtered(list.items, [](const ExprPtr& item) { return item->is<Alias>(); });
  for (const auto& [generator, columns] : list.generators) computed.push_back(generator);
  if (std::ranges::any_of(computed, has_aggregate)) {
    Scope all_rows = scope;
    all_rows.grouping = Grouping{.input = scope.plan->output()};
    return aggregate(std::move(list), all_rows, nullptr);
  }
  const PlanPtr input = list.generators.empty() ? exposing(scope.plan, list.items)
                                                : exposing(scope.plan, list.items + computed);
  return select_without_aggregates(std::move(list), input);
}

PlanPtr bind_project(const ast::Project& node, const PlanPtr& input, const Environment& env) {
  Scope scope{env, input};
  SelectList list = bind_items(node.items, scope);
  return select(std::move(list), scope);
}

PlanPtr bind_lateral_view(const ast::LateralView& node, const PlanPtr& input, const Environment& env) {
  Scope scope{env, input};
  Expr call = *bind_expression(node.generator, scope);
  if (!call.is<GeneratorCall>()) {
    fail_analysis("UNSUPPORTED_GENERATOR.NOT_GENERATOR",
                  fmt::format("The generator is not supported: {} is expected to be a generator.",
                              in_quotes(make_expr(call))));
  }
  std::get<GeneratorCall>(call.node).outer |= node.outer;
  const ExprPtr generator = make_expr(std::move(call));
  refuse_nested_generators(generator);
  refuse_aggregates(generator, "LATERAL VIEW");
  refuse_windows(generator, "LATERAL VIEW");
  const PlanPtr columns = make_plan(LocalRelation{.columns = generator_columns(generator, node.columns)});
  return make_plan(Generate{generator, input->output(), SubqueryAlias{{node.table}}.output({columns})},
                   {exposing(scope.plan, {generator})});
}

}  // namespace firedrill::analysis
