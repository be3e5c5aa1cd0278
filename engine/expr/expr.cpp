#include "engine/expr/expr.hpp"

#include <algorithm>

#include "engine/expr/nullability.hpp"

namespace firedrill {
namespace {

const std::string& metadata_of(const ExprPtr& named) {
  return named->is<Alias>() ? named->as<Alias>()->metadata : named->as<Attribute>()->metadata;
}

}  // namespace

ColumnId new_column_id() {
  thread_local std::int64_t next = 0;
  return ColumnId{next++};
}

ColumnId id_of(const ExprPtr& named) {
  if (const auto* alias = named->as<Alias>()) return alias->id;
  FD_CHECK(named->is<Attribute>());
  return named->as<Attribute>()->id;
}

const std::string& name_of(const ExprPtr& named) {
  if (const auto* alias = named->as<Alias>()) return alias->name;
  FD_CHECK(named->is<Attribute>());
  return named->as<Attribute>()->name;
}

ExprPtr attribute_of(const ExprPtr& named) {
  if (named->is<Attribute>()) return named;
  return make_expr(
      {.node = Attribute{.id = id_of(named), .name = name_of(named), .metadata = metadata_of(named)},
       .type = named->type,
       .nullable = named->nullable});
}

Exprs attributes_of(const Exprs& named) {
  Exprs attributes(named.size());
  std::ranges::transform(named, attributes.begin(), attribute_of);
  return attributes;
}

Schema schema_of(const Exprs& named) {
  Schema schema;
  for (const ExprPtr& column : named) {
    schema.push_back({name_of(column), column->type, column->nullable, metadata_of(column)});
  }
  return schema;
}

bool call_is_nullable(const ScalarFunction& function, const Exprs& arguments) {
  const auto nullable = [](const ExprPtr& argument) { return argument->nullable && !argument->is<Lambda>(); };
  if (function.form == Form::When) {
    if (arguments.size() % 2 == 0) return true;
    for (std::size_t value = 1; value < arguments.size(); value += 2) {
      if (arguments[value]->nullable) return true;
    }
    return arguments.back()->nullable;
  }
  switch (function.form == Form::Coalesce ? Nulls::WhenAllAre : function.nulls) {
    case Nulls::Never:
      return false;
    case Nulls::WhenAllAre:
      return std::ranges::all_of(arguments, nullable);
    case Nulls::Propagate:
    case Nulls::WhenAnyIs:
      return std::ranges::any_of(arguments, nullable);
    default:
      return true;
  }
}

}  // namespace firedrill
