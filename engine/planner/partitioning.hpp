#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "engine/expr/expr.hpp"

// How rows lie over partitions and within them, and what an operator needs of that.
namespace firedrill {

// A key under all of its spellings: an alias or an inner join gives one value several.
struct LayoutKey {
  Exprs spellings;
  SortKey order;

  [[nodiscard]] bool is_spelled(const ExprPtr& expr) const;
};
using LayoutKeys = std::vector<LayoutKey>;

LayoutKeys layout_keys(const Exprs& keys);  // Of SortKeys, or of plain expressions, which ascend.
Exprs ascending(const Exprs& keys);
bool ordering_satisfies(const LayoutKeys& actual, const Exprs& sort_keys);
// The keys as they are known above a projection, up to the first that it loses.
LayoutKeys project_keys(const LayoutKeys& keys, const Exprs& items);

struct Distribution {
  enum class Kind { Any, OnePartition, Clustered, Ordered, Broadcast };
  Kind kind = Kind::Any;
  Exprs keys;  // SortKeys if Ordered.
  std::optional<int> partitions;

  static Distribution grouped_by(Exprs keys);  // Without keys, all rows are one group.
};

struct Partitioning {
  enum class Kind { Unknown, Single, Hash, Range, RoundRobin };
  Kind kind = Kind::Unknown;
  int count = 0;  // 0 if unknown.
  LayoutKeys keys;
  std::vector<std::pair<int, int>>
      coalesced;  // The hash buckets of each partition, once AQE has merged them.

  static Partitioning single() { return {Kind::Single, 1}; }

  [[nodiscard]] bool satisfies(const Distribution& required, bool needs_all_keys) const;
  [[nodiscard]] bool has_keys(const Exprs& exprs) const;  // Exactly these, in this order.
  [[nodiscard]] Partitioning projected(const Exprs& items) const;
};

// Whether rows with equal join keys lie in partitions of the same number.
bool are_copartitioned(const Partitioning& left, const Exprs& left_keys, const Partitioning& right,
                       const Exprs& right_keys);

}  // namespace firedrill
