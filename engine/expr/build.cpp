#include "engine/expr/build.hpp"

#include <algorithm>

#include "engine/column/builder.hpp"
#include "engine/functions/registry.hpp"

namespace firedrill {
namespace {

void add_conjuncts(const ExprPtr& condition, Exprs& into) {
  if (!condition->is_call("and")) return into.push_back(condition);
  for (const ExprPtr& side : condition->children) add_conjuncts(side, into);
}

// Left-deep, as Spark prints it, unless that would be deep enough to matter.
ExprPtr join_conditions(std::span<const ExprPtr> conditions) {
  if (conditions.size() == 1) return conditions[0];
  const std::size_t left = conditions.size() > 64 ? conditions.size() / 2 : conditions.size() - 1;
  return call("and", {join_conditions(conditions.first(left)), join_conditions(conditions.subspan(left))});
}

}  // namespace

ExprPtr literal(Column value) {
  FD_CHECK(value.size() == 1);
  Expr expr{.type = value.type(), .nullable = value.is_null(0)};
  expr.node = Literal{std::move(value)};
  return make_expr(std::move(expr));
}

ExprPtr null_literal(const DataType& type) { return literal(Column::nulls(type, 1)); }
ExprPtr boolean_literal(bool value) { return literal(scalar(TypeKind::Boolean, value)); }
ExprPtr integer_literal(std::int32_t value) { return literal(scalar(TypeKind::Integer, value)); }
ExprPtr long_literal(std::int64_t value) { return literal(scalar(TypeKind::Long, value)); }
ExprPtr double_literal(double value) { return literal(scalar(TypeKind::Double, value)); }
ExprPtr string_literal(std::string_view value) { return literal(scalar(TypeKind::String, value)); }

ExprPtr new_attribute(const Field& field) {
  return make_expr({.node = Attribute{.id = new_column_id(), .name = field.name, .metadata = field.metadata},
                    .type = field.type,
                    .nullable = field.nullable});
}

Exprs new_attributes(const Schema& schema) {
  Exprs attributes;
  for (const Field& field : schema) attributes.push_back(new_attribute(field));
  return attributes;
}

ExprPtr alias(ExprPtr child, std::string name, ColumnId id) {
  const auto* column = child->as<Attribute>();
  Expr expr{.node = Alias{id, std::move(name), column != nullptr ? column->metadata : ""},
            .type = child->type,
            .nullable = child->nullable};
  expr.children.push_back(std::move(child));
  return make_expr(std::move(expr));
}

ExprPtr sort_key(ExprPtr child, SortKey order) {
  Expr expr{.node = order, .type = child->type, .nullable = child->nullable};
  expr.children.push_back(std::move(child));
  return make_expr(std::move(expr));
}

ExprPtr with_nullability(const ExprPtr& expr, bool nullable) {
  if (expr->nullable == nullable) return expr;
  Expr changed = *expr;
  changed.nullable = nullable;
  return make_expr(std::move(changed));
}

ExprPtr call(std::string_view name, Exprs arguments, const Conf& conf) {
  const FunctionSpec* spec = builtin_functions().find(name);
  if (spec == nullptr) not_supported("the function " + std::string(name));
  CallSite site{.name = std::string(name), .arguments = std::move(arguments), .conf = conf};
  return bind_function(*spec, site);
}

ExprPtr get_field(const ExprPtr& parent, std::size_t index) {
  const Field& field = parent->type.fields().at(index);
  const Conf conf;
  const CallSite site{.name = "get_field", .arguments = {parent}, .conf = conf};
  return site.scalar(
      field.type,
      {.kernel = [index](const Arguments& args) { return args[0].child(index); },
       .nulls = field.nullable ? Nulls::PropagateOrProduce : Nulls::Propagate,
       .variant = std::to_string(index),
       .display = [name = field.name](std::span<const std::string> text) { return text[0] + "." + name; }});
}

ExprPtr conjunction(const Exprs& conditions) {
  return conditions.empty() ? nullptr : join_conditions(conditions);
}

Exprs conjuncts(const ExprPtr& condition) {
  Exprs parts;
  if (condition) add_conjuncts(condition, parts);
  return parts;
}

}  // namespace firedrill
