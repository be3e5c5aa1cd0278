#include "engine/planner/partitioning.hpp"

#include <algorithm>
#include <ranges>

#include "engine/expr/build.hpp"
#include "engine/expr/traverse.hpp"

namespace firedrill {
namespace {

bool sorts_as(const LayoutKey& key, const ExprPtr& wanted) {
  const SortKey& order = *wanted->as<SortKey>();
  return key.order.ascending == order.ascending && key.order.nulls_first == order.nulls_first &&
         key.is_spelled(wanted->children[0]);
}

// `expr` over the projection's output, or null if it needs a column that is gone.
ExprPtr respelled(const ExprPtr& expr, const Exprs& items) {
  for (const ExprPtr& item : items) {
    if (same_meaning(item, expr)) return attribute_of(item);
  }
  if (expr->is<Attribute>()) return nullptr;
  Exprs children;
  for (const ExprPtr& child : expr->children) {
    children.push_back(child->is<Literal>() ? child : respelled(child, items));
    if (!children.back()) return nullptr;
  }
  return with_children(expr, std::move(children));
}

}  // namespace

bool LayoutKey::is_spelled(const ExprPtr& expr) const {
  return std::ranges::any_of(spellings,
                             [&](const ExprPtr& spelling) { return same_meaning(spelling, expr); });
}

LayoutKeys layout_keys(const Exprs& keys) {
  LayoutKeys result;
  for (const ExprPtr& key : keys) {
    const auto* order = key->as<SortKey>();
    result.push_back(order != nullptr ? LayoutKey{key->children, *order} : LayoutKey{{without_alias(key)}});
  }
  return result;
}

Exprs ascending(const Exprs& keys) {
  Exprs result;
  for (const ExprPtr& key : keys) result.push_back(sort_key(without_alias(key)));
  return result;
}

bool ordering_satisfies(const LayoutKeys& actual, const Exprs& sort_keys) {
  return actual.size() >= sort_keys.size() &&
         std::ranges::equal(actual | std::views::take(sort_keys.size()), sort_keys, sorts_as);
}

LayoutKeys project_keys(const LayoutKeys& keys, const Exprs& items) {
  LayoutKeys result;
  for (const LayoutKey& key : keys) {
    LayoutKey above{.order = key.order};
    for (const ExprPtr& item : items) {
      if (key.is_spelled(item)) above.spellings.push_back(attribute_of(item));
    }
    for (const ExprPtr& spelling : key.spellings) {
      if (spelling->is<Attribute>()) continue;
      const ExprPtr expr = respelled(spelling, items);
      if (expr && !above.is_spelled(expr)) above.spellings.push_back(expr);
    }
    if (above.spellings.empty()) break;
    result.push_back(std::move(above));
  }
  return result;
}

Distribution Distribution::grouped_by(Exprs keys) {
  for (ExprPtr& key : keys) key = ExprPtr(without_alias(key));
  return {keys.empty() ? Kind::OnePartition : Kind::Clustered, std::move(keys)};
}

bool Partitioning::has_keys(const Exprs& exprs) const {
  return std::ranges::equal(keys, exprs, &LayoutKey::is_spelled);
}

bool Partitioning::satisfies(const Distribution& required, bool needs_all_keys) const {
  if (required.partitions && *required.partitions != count) return false;
  switch (required.kind) {
    case Distribution::Kind::Any:
      return true;
    case Distribution::Kind::OnePartition:
      return count == 1;
    case Distribution::Kind::Clustered:
      if (kind != Kind::Hash && kind != Kind::Range) return kind == Kind::Single;
      if (needs_all_keys) return has_keys(required.keys);
      return std::ranges::all_of(keys, [&](const LayoutKey& key) {
        return std::ranges::any_of(required.keys, [&](const ExprPtr& expr) { return key.is_spelled(expr); });
      });
    case Distribution::Kind::Ordered: {
      if (kind != Kind::Range) return kind == Kind::Single;
      const auto shared = std::views::take(std::min(keys.size(), required.keys.size()));
      return std::ranges::equal(keys | shared, required.keys | shared, sorts_as);
    }
    case Distribution::Kind::Broadcast:
      break;
  }
  return false;
}

Partitioning Partitioning::projected(const Exprs& items) const {
  Partitioning result{kind, count, project_keys(keys, items), coalesced};
  return result.keys.size() == keys.size() ? result : Partitioning{.count = count};
}

bool are_copartitioned(const Partitioning& left, const Exprs& left_keys, const Partitioning& right,
                       const Exprs& right_keys) {
  using enum Partitioning::Kind;
  if (left.count != right.count) return false;
  if (left.kind == Single || right.kind == Single) return true;
  if (left.kind != Hash || right.kind != Hash || left.coalesced != right.coalesced) return false;
  return std::ranges::equal(left.keys, right.keys, [&](const LayoutKey& a, const LayoutKey& b) {
    for (std::size_t index = 0; index < left_keys.size(); ++index) {
      if (a.is_spelled(left_keys[index]) && b.is_spelled(right_keys[index])) return true;
    }
    return false;
  });
}

}  // namespace firedrill
