// withColumn, withColumnRenamed, drop, toDF and table aliases.
#include <fmt/format.h>

#include "engine/analyzer/errors.hpp"
#include "engine/analyzer/relations/relations.hpp"
#include "engine/base/text.hpp"

namespace firedrill::analysis {

PlanPtr bind_with_columns(const ast::WithColumns& node, const PlanPtr& input, const Environment& env) {
  Scope scope{env, input};
  SelectList list = bind_items(node.aliases, scope);
  const Exprs added = std::exchange(list.items, input->output());
  for (const ExprPtr& item : added) {
    if (env.named(added, name_of(item)).size() > 1) {
      fail_analysis(
          "COLUMN_ALREADY_EXISTS",
          fmt::format("The column {} already exists. Choose another name or rename the existing column.",
                      backquoted(to_lower(name_of(item)))));
    }
    bool replaced = false;
    for (ExprPtr& column : list.items) {
      if (!env.same_name(name_of(column), name_of(item))) continue;
      column = std::exchange(replaced, true) ? alias(without_alias(item), name_of(item)) : item;
    }
    if (!replaced) list.items.push_back(item);
  }
  return select(std::move(list), scope);
}

PlanPtr bind_rename_columns(const ast::RenameColumns& node, const PlanPtr& input, const Environment& env) {
  Exprs items = input->output();
  for (const auto& [from, to] : node.renames) {
    for (ExprPtr& item : items) {
      if (env.same_name(name_of(item), from)) item = alias(without_alias(item), to);
    }
  }
  return items == input->output() ? input : project(std::move(items), input);
}

PlanPtr bind_drop(const ast::Drop& node, const PlanPtr& input, const Environment& env) {
  ColumnIds dropped;
  for (const std::string& name : node.names) dropped.merge(ids_of(env.named(input->output(), name)));
  for (const ast::ExpressionPtr& expression : node.columns) {
    const auto* name = expression->as<ast::Name>();
    if (name == nullptr) continue;
    const ExprPtr column =
        name->frame ? frame_column(*name, env) : find_name(name->parts, input->output(), env);
    if (column && column->is<Attribute>()) dropped.insert(id_of(column));
  }
  return project_if_needed(
      filtered(input->output(), [&](const ExprPtr& column) { return !dropped.contains(id_of(column)); }),
      input);
}

PlanPtr bind_rename(const ast::Rename& node, const PlanPtr& input) {
  PlanPtr plan = input;
  if (node.columns) {
    Exprs items = input->output();
    if (items.size() != node.columns->size()) {
      fail_analysis("ASSIGNMENT_ARITY_MISMATCH",
                    fmt::format("The number of columns or variables assigned or aliased: {} does not match "
                                "the number of source expressions: {}.",
                                node.columns->size(), items.size()));
    }
    for (std::size_t index = 0; index < items.size(); ++index)
      items[index] = alias(items[index], (*node.columns)[index]);
    plan = project(std::move(items), input);
  }
  return node.table ? make_plan(SubqueryAlias{{*node.table}}, {plan}) : plan;
}

}  // namespace firedrill::analysis
