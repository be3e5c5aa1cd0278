#include <cmath>
#include <limits>

#include "engine/column/builder.hpp"
#include "engine/expr/build.hpp"
#include "engine/expr/scalar_function.hpp"
#include "engine/planner/joins.hpp"

namespace firedrill {
namespace {

template <class T>
Buffer normalized_values(const Column& column) {
  const T* values = column.data<T>();
  const auto normal = [&](std::int64_t row) {
    return std::isnan(values[row]) ? std::numeric_limits<T>::quiet_NaN() : values[row] + T{0};
  };
  return generate_column<T>(column.type(), column.size(), normal).layout().values;
}

Column normalized_column(const Column& column) {
  Column::Layout layout = column.layout();
  if (column.type().is(TypeKind::Float)) layout.values = normalized_values<float>(column);
  if (column.type().is(TypeKind::Double)) layout.values = normalized_values<double>(column);
  for (Column& child : layout.children) child = normalized_column(child);
  return Column(std::move(layout));
}

void append_default_value(ColumnBuilder& builder) {
  const DataType& type = builder.type();
  if (type.is(TypeKind::Null)) {
    builder.append_null();
  } else if (type.is_nested()) {
    for (std::size_t field = 0; type.is(TypeKind::Struct) && field < type.fields().size(); ++field)
      append_default_value(builder.child(field));
    builder.end_nested();
  } else {
    with_value_type(type, [&](auto zero) { builder.append(zero); });
  }
}

// `a <=> b` holds if both are NULL or neither is, and they are equal once NULL is some value.
void add_null_safe_key(Exprs& keys, const ExprPtr& key) {
  if (!key->type.is(TypeKind::Null)) {
    ColumnBuilder stand_in(key->type);
    append_default_value(stand_in);
    keys.push_back(normalized_key(call("coalesce", {key, literal(stand_in.finish())})));
  }
  keys.push_back(call("isnull", {key}));
}

// The operands of a comparison, the left side's first, if each reads just one side.
std::optional<std::pair<ExprPtr, ExprPtr>> operands_by_side(const ExprPtr& comparison, const PlanPtr& join) {
  const auto reads_only = [&](const ExprPtr& operand, std::size_t side) {
    const ColumnIds read = references(operand);
    return !read.empty() && is_subset(read, ids_of(join->child(side)->output()));
  };
  const ExprPtr& first = comparison->children[0];
  const ExprPtr& second = comparison->children[1];
  if (reads_only(first, 0) && reads_only(second, 1)) return std::pair(first, second);
  if (reads_only(first, 1) && reads_only(second, 0)) return std::pair(second, first);
  return std::nullopt;
}

bool is_not_in(const Join& join) {
  if (join.type != JoinType::LeftAnti || !join.condition->is_call("or")) return false;
  const Exprs& cases = join.condition->children;
  return cases.size() == 2 && cases[0]->is_call("=") && cases[1]->is_call("isnull") &&
         same_meaning(cases[0], cases[1]->children[0]);
}

}  // namespace

ExprPtr normalized_key(const ExprPtr& key) {
  constexpr std::string_view kName = "normalizenanandzero";
  if (!key->type.contains(TypeKind::Float) && !key->type.contains(TypeKind::Double)) return key;
  if (key->is_call(kName)) return key;
  auto function = std::make_shared<ScalarFunction>();
  function->kernel = [](const Arguments& arguments) { return normalized_column(arguments[0]); };
  function->one_to_one = true;
  return make_expr({Call{std::string(kName), std::move(function)}, {key}, key->type, key->nullable});
}

JoinKeys join_keys(const PlanPtr& join) {
  const Join& node = *join->as<Join>();
  if (!node.condition) return {};
  if (is_not_in(node)) {
    if (const auto operands = operands_by_side(node.condition->children[0], join))
      return {{normalized_key(operands->first)}, {normalized_key(operands->second)}, nullptr, true};
  }
  JoinKeys keys;
  Exprs rest;
  for (const ExprPtr& term : conjuncts(node.condition)) {
    const auto operands =
        term->is_call("=") || term->is_call("<=>") ? operands_by_side(term, join) : std::nullopt;
    if (!operands) {
      rest.push_back(term);
    } else if (term->is_call("=")) {
      keys.left.push_back(normalized_key(operands->first));
      keys.right.push_back(normalized_key(operands->second));
    } else {
      add_null_safe_key(keys.left, operands->first);
      add_null_safe_key(keys.right, operands->second);
    }
  }
  keys.residual = conjunction(rest);
  return keys;
}

}  // namespace firedrill
