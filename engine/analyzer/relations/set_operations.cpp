// UNION, INTERSECT, EXCEPT, unionByName and DISTINCT.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/analyzer/errors.hpp"
#include "engine/analyzer/relations/relations.hpp"
#include "engine/base/text.hpp"
#include "engine/functions/cast/cast.hpp"
#include "engine/functions/registry.hpp"

namespace firedrill::analysis {
namespace {

[[noreturn]] void fail_not_among(const std::string& name, const Exprs& columns) {
  std::vector<std::string> names;
  for (const ExprPtr& column : columns) names.push_back(name_of(column));
  fail_analysis("",
                fmt::format("Cannot resolve column name \"{}\" among ({}).", name, fmt::join(names, ", ")));
}

const Field* field_named(const DataType& type, const std::string& name, const Environment& env) {
  const auto found = std::ranges::find_if(
      type.fields(), [&](const Field& field) { return env.same_name(field.name, name); });
  return found == type.fields().end() ? nullptr : &*found;
}

// `value` with the fields of its structs in the order of `target`'s, NULL for those it lacks, and then its
// others.
ExprPtr with_fields_like(const ExprPtr& value, const DataType& target, bool allow_missing,
                         const Environment& env) {
  if (same_type(value->type, target) || value->type.kind() != target.kind()) return value;
  if (target.is(TypeKind::Array) && target.contains(TypeKind::Struct)) {
    CallSite site{.name = "transform", .arguments = {value, nullptr}, .conf = env.conf};
    site.resolve_lambda = [&](std::size_t /*index*/, const Schema& offered) {
      const ExprPtr element = new_attribute(offered[0]);
      const ExprPtr body = with_fields_like(element, target.element(), allow_missing, env);
      return make_expr(
          {.node = Lambda{{element}}, .children = {body}, .type = body->type, .nullable = body->nullable});
    };
    return bind_function(*builtin_functions().find(site.name), site);
  }
  if (!target.is(TypeKind::Struct)) return value;
  std::vector<std::string> names;
  Exprs values;
  for (const Field& field : target.fields()) {
    const bool missing = allow_missing && field_named(value->type, field.name, env) == nullptr;
    names.push_back(field.name);
    values.push_back(
        missing ? null_literal(field.type)
                : with_fields_like(extract_field(value, field.name, env), field.type, allow_missing, env));
  }
  for (const Field& field : value->type.fields()) {
    if (field_named(target, field.name, env) != nullptr) continue;
    names.push_back(field.name);
    values.push_back(extract_field(value, field.name, env));
  }
  return null_where_null(value, make_struct(names, values, env.conf), env.conf);
}

// `plan` with the columns of `target` first, in their order.
PlanPtr with_columns_like(const PlanPtr& plan, const Exprs& target, bool allow_missing,
                          const Environment& env) {
  Exprs items;
  for (const ExprPtr& column : target) {
    const Exprs found = env.named(plan->output(), name_of(column));
    if (found.size() > 1 || env.named(target, name_of(column)).size() > 1) {
      fail_analysis(
          "COLUMN_ALREADY_EXISTS",
          fmt::format("The column {} already exists. Choose another name or rename the existing column.",
                      backquoted(to_lower(name_of(column)))));
    }
    if (found.empty() && !allow_missing) fail_not_among(name_of(column), plan->output());
    const ExprPtr value = found.empty() ? null_literal(column->type)
                                        : with_fields_like(found[0], column->type, allow_missing, env);
    items.push_back(value->is<Attribute>() ? value
                                           : alias(value, name_of(found.empty() ? column : found[0])));
  }
  return project_if_needed(
      items + filtered(plan->output(),
                       [&](const ExprPtr& column) { return env.named(target, name_of(column)).empty(); }),
      plan);
}

// Spark matches the fields of structs by place here, whatever they are called.
DataType with_field_names_of(const DataType& type, const DataType& model) {
  if (!type.is_nested() || type.kind() != model.kind() || type.fields().size() != model.fields().size())
    return type;
  Schema fields = type.fields();
  for (std::size_t index = 0; index < fields.size(); ++index) {
    fields[index].name = model.fields()[index].name;
    fields[index].type = with_field_names_of(fields[index].type, model.fields()[index].type);
  }
  if (type.is(TypeKind::Array)) return DataType::array(fields[0].type, type.contains_null());
  return type.is(TypeKind::Map) ? DataType::map(fields[0].type, fields[1].type, type.contains_null())
                                : DataType::struct_of(fields);
}

void widen(std::string_view operation, PlanPtr& left, PlanPtr& right, const Conf& conf) {
  Exprs left_items = left->output();
  Exprs right_items = right->output();
  if (left_items.size() != right_items.size()) {
    fail_analysis(
        "NUM_COLUMNS_MISMATCH",
        fmt::format("{} can only be performed on inputs with the same number of columns, but the first input "
                    "has {} columns and the second input has {} columns.",
                    operation, left_items.size(), right_items.size()));
  }
  ColumnIds seen;
  for (std::size_t index = 0; index < left_items.size(); ++index) {
    // A column that the left has twice may meet two different ones on the right.
    ExprPtr& column = left_items[index];
    if (!seen.insert(id_of(column)).second) column = alias(column, name_of(column));
    const DataType& first = left_items[index]->type;
    const DataType& second = right_items[index]->type;
    if (first == second) continue;
    const std::optional<DataType> type =
        common_type(std::vector{first, with_field_names_of(second, first)}, conf);
    if (!type) {
      fail_analysis("INCOMPATIBLE_COLUMN_TYPE",
                    fmt::format("{} can only be performed on tables with compatible column types. The {} "
                                "column of the second table is {} "
                                "type which is not compatible with {} at the same column of the first table.",
                                operation, ordinal_name(index), in_quotes(second), in_quotes(first)));
    }
    for (ExprPtr* item : {&left_items[index], &right_items[index]}) {
      if ((*item)->type != *type)
        *item = alias(explicit_cast(*item, *type, cast_mode(conf), conf), name_of(*item));
    }
  }
  left = project_if_needed(std::move(left_items), left);
  right = project_if_needed(std::move(right_items), right);
}

}  // namespace

PlanPtr bind_set_operation(const ast::SetOperation& node, PlanPtr left, PlanPtr right,
                           const Environment& env) {
  using enum ast::SetOperation::Kind;
  if (node.by_name) {
    right = with_columns_like(right, left->output(), node.allow_missing_columns, env);
    if (node.allow_missing_columns) left = with_columns_like(left, right->output(), true, env);
  }
  const std::string suffix = node.all ? " ALL" : "";
  widen(node.kind == Union ? "UNION" : (node.kind == Intersect ? "INTERSECT" : "EXCEPT") + suffix, left,
        right, env.conf);
  if (node.kind == Union) {
    const PlanPtr all = make_plan(firedrill::Union{}, {left, right});
    return node.all ? all : bind_distinct({}, all, env, true);
  }
  refuse_maps_in_set_operation(left->output());
  return make_plan(RowComparison{node.kind == Intersect, node.all}, {left, apart_from(left, right)});
}

PlanPtr bind_distinct(const ast::Distinct& node, const PlanPtr& input, const Environment& env,
                      bool from_sql) {
  Exprs keys = node.columns ? Exprs{} : input->output();
  for (const std::string& name : node.columns.value_or(ast::Path{})) {
    const Exprs found = env.named(input->output(), name);
    if (found.empty()) fail_not_among(name, input->output());
    keys = std::move(keys) + found;
  }
  refuse_maps_in_set_operation(keys);
  return make_plan(Deduplicate{distinct_meanings(keys), from_sql}, {input});
}

}  // namespace firedrill::analysis
