#include "engine/expr/build.hpp"
#include "engine/expr/display.hpp"
#include "engine/expr/python_function.hpp"
#include "engine/planner/aggregates.hpp"

namespace firedrill {
namespace {

std::string meaning_by_id(const ExprPtr& expr) {
  return meaning_text(expr, [](ColumnId id) { return std::to_string(std::to_underlying(id)); });
}

bool is_group_function(const ExprPtr& expr) {
  const auto* python = expr->as<PythonCall>();
  return expr->is<AggregateCall>() ||
         (python != nullptr && python->function->kind == PythonFunction::Kind::GroupedAggregate);
}

}  // namespace

ExprPtr NamedExprs::add(const ExprPtr& expr, const std::string& name) {
  const auto [entry, is_new] = by_meaning_.emplace(meaning_by_id(expr), named_.size());
  if (is_new) {
    const ExprPtr& value = without_alias(expr);
    named_.push_back(value->is<Attribute>() ? value : alias(value, name.empty() ? plan_text(value) : name));
  }
  return attribute_of(named_[entry->second]);
}

ExprPtr NamedExprs::find(const ExprPtr& expr) const {
  const auto found = by_meaning_.find(meaning_by_id(expr));
  return found == by_meaning_.end() ? nullptr : attribute_of(named_[found->second]);
}

NamedExprs grouping_keys(const Aggregate& aggregate) {
  NamedExprs keys;
  for (const ExprPtr& key : aggregate.keys) keys.add(key, "_groupingexpression");
  return keys;
}

NamedExprs aggregate_calls(const Aggregate& aggregate) {
  NamedExprs calls;
  for (const ExprPtr& item : aggregate.items) {
    for_each_node(item, [&](const ExprPtr& expr) {
      if (is_group_function(expr)) calls.add(expr);
    });
  }
  return calls;
}

bool is_distinct_call(const ExprPtr& call) {
  return call->is<AggregateCall>() && call->as<AggregateCall>()->distinct;
}

Exprs varying_arguments(const ExprPtr& call) {
  Exprs arguments = call->children;
  if (call->as<AggregateCall>()->has_filter) arguments.pop_back();
  std::erase_if(arguments, is_constant);
  return arguments;
}

Exprs rewrite_items(const Aggregate& aggregate, const ExprRewrite& replacement) {
  Exprs items;
  for (const ExprPtr& item : aggregate.items) {
    const ExprPtr value = rewrite_down(without_alias(item), [&](const ExprPtr& expr) {
      const ExprPtr replaced = expr->is<Literal>() ? nullptr : replacement(expr);
      // A copy, even of a key that stays as it is: the rewrite must not go on inside it.
      return replaced ? make_expr(*replaced) : expr;
    });
    if (item->is<Alias>()) {
      items.push_back(with_children(item, {value}));
    } else {
      const bool is_same = value->is<Attribute>() && id_of(value) == id_of(item);
      items.push_back(is_same ? item : alias(value, name_of(item), id_of(item)));
    }
  }
  return items;
}

}  // namespace firedrill
