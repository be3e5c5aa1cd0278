#include "engine/expr/traverse.hpp"

#include <algorithm>

#include "engine/expr/display.hpp"
#include "engine/expr/nullability.hpp"
#include "engine/expr/python_function.hpp"

namespace firedrill {
namespace {

template <class Rewrite>
ExprPtr map_children(const ExprPtr& expr, const Rewrite& rewrite) {
  if (expr->children.empty()) return expr;
  Exprs children(expr->children.size());
  std::ranges::transform(expr->children, children.begin(), rewrite);
  return with_children(expr, std::move(children));
}

void add_references(const ExprPtr& expr, ColumnIds& into) {
  if (const auto* column = expr->as<Attribute>()) into.insert(column->id);
  for (const ExprPtr& child : expr->children) add_references(child, into);
  if (const auto* lambda = expr->as<Lambda>()) {
    for (const ExprPtr& parameter : lambda->parameters) into.erase(id_of(parameter));
  }
}

}  // namespace

ExprPtr with_children(const ExprPtr& expr, Exprs children) {
  if (children == expr->children) return expr;
  Expr changed{.node = expr->node,
               .children = std::move(children),
               .type = expr->type,
               .nullable = expr->nullable,
               .origin = expr->origin};
  if (const auto* call = expr->as<Call>())
    changed.nullable = call_is_nullable(*call->function, changed.children);
  if (expr->is<Alias>() || expr->is<SortKey>() || expr->is<Lambda>())
    changed.nullable = changed.children[0]->nullable;
  return make_expr(std::move(changed));
}

ExprPtr rewrite_up(const ExprPtr& expr, const ExprRewrite& rewrite) {
  return rewrite(map_children(expr, [&](const ExprPtr& child) { return rewrite_up(child, rewrite); }));
}

ExprPtr rewrite_down(const ExprPtr& expr, const ExprRewrite& rewrite) {
  if (ExprPtr replacement = rewrite(expr); replacement != expr) return replacement;
  return map_children(expr, [&](const ExprPtr& child) { return rewrite_down(child, rewrite); });
}

ExprPtr substitute(const ExprPtr& expr, const std::map<ColumnId, ExprPtr>& replacements) {
  if (const auto* column = expr->as<Attribute>()) {
    const auto found = replacements.find(column->id);
    return found == replacements.end() ? expr : found->second;
  }
  return map_children(expr, [&](const ExprPtr& child) { return substitute(child, replacements); });
}

void for_each_node(const ExprPtr& expr, const std::function<void(const ExprPtr&)>& visit) {
  visit(expr);
  for (const ExprPtr& child : expr->children) for_each_node(child, visit);
}

bool any_node(const ExprPtr& expr, const std::function<bool(const Expr&)>& test) {
  return test(*expr) ||
         std::ranges::any_of(expr->children, [&](const ExprPtr& child) { return any_node(child, test); });
}

ColumnIds references(const ExprPtr& expr) {
  ColumnIds ids;
  if (expr) add_references(expr, ids);
  return ids;
}

ColumnIds references(const Exprs& exprs) {
  ColumnIds ids;
  for (const ExprPtr& expr : exprs) add_references(expr, ids);
  return ids;
}

ColumnIds ids_of(const Exprs& named) {
  ColumnIds ids;
  for (const ExprPtr& column : named) ids.insert(id_of(column));
  return ids;
}

bool is_subset(const ColumnIds& part, const ColumnIds& whole) {
  return std::ranges::all_of(part, [&](ColumnId id) { return whole.contains(id); });
}

const ExprPtr& without_alias(const ExprPtr& expr) {
  return expr->is<Alias>() ? without_alias(expr->children[0]) : expr;
}

bool is_deterministic(const ExprPtr& expr) {
  return !any_node(expr, [](const Expr& node) {
    if (const auto* python = node.as<PythonCall>()) return !python->function->deterministic;
    return node.is<Call>() && !node.as<Call>()->function->deterministic;
  });
}

bool is_constant(const ExprPtr& expr) {
  return !any_node(expr, [](const Expr& node) {
    if (const auto* call = node.as<Call>())
      return !call->function->deterministic || !call->function->constant_foldable;
    return !node.is<Literal>();
  });
}

bool can_fail(const ExprPtr& expr) {
  return any_node(expr, [](const Expr& node) {
    return node.is<PythonCall>() || (node.is<Call>() && node.as<Call>()->function->can_fail);
  });
}

bool same_meaning(const ExprPtr& a, const ExprPtr& b) {
  const ExprPtr& left = without_alias(a);
  const ExprPtr& right = without_alias(b);
  if (left == right) return true;
  if (left->node.index() != right->node.index() || left->children.size() != right->children.size())
    return false;
  if (left->is<Attribute>()) return id_of(left) == id_of(right);
  if (const auto* call = left->as<Call>()) {
    const Call& other = *right->as<Call>();
    return call->name == other.name && call->function->variant == other.function->variant &&
           same_type(left->type, right->type) &&
           std::ranges::equal(left->children, right->children, same_meaning);
  }
  const auto by_id = [](ColumnId id) { return std::to_string(std::to_underlying(id)); };
  return meaning_text(left, by_id) == meaning_text(right, by_id);
}

}  // namespace firedrill
