// Each operator's outputPartitioning and outputOrdering. What is not known here costs a shuffle or a sort.
#include <algorithm>

#include "engine/expr/build.hpp"
#include "engine/planner/joins.hpp"
#include "engine/planner/nodes.hpp"

namespace firedrill {
namespace {

struct OutputLayout {
  Partitioning partitioning;
  LayoutKeys ordering;
};

OutputLayout layout_of(const PhysicalPtr& plan) { return {plan->partitioning, plan->ordering}; }

OutputLayout projected(const OutputLayout& layout, const Exprs& items) {
  return {layout.partitioning.projected(items), project_keys(layout.ordering, items)};
}

Exprs renaming(const Exprs& from, const Exprs& to) {
  Exprs items;
  for (std::size_t index = 0; index < to.size(); ++index)
    items.push_back(alias(from[index], name_of(to[index]), id_of(to[index])));
  return items;
}

OutputLayout range_layout(const Range& range) {
  const bool rises = range.step > 0;
  const LayoutKeys keys{{range.columns, {.ascending = rises, .nulls_first = rises}}};
  if (range.rows() == 0) return {{}, keys};
  if (range.slices == 1) return {Partitioning::single(), keys};
  return {{Partitioning::Kind::Range, range.slices.value_or(0), keys}, keys};
}

OutputLayout cached_layout(const CachedRelation& relation) {
  const PhysicalPtr plan = relation.data->settled_plan();
  if (!plan) return {};
  Exprs read;
  for (const std::size_t field : relation.fields) read.push_back(plan->output()[field]);
  return projected(layout_of(plan), renaming(read, relation.columns));
}

Partitioning exchange_partitioning(const Exchange& exchange) {
  switch (exchange.kind) {
    case ShuffleWrite::Kind::Hash:
      return {Partitioning::Kind::Hash, exchange.partitions, layout_keys(exchange.keys)};
    case ShuffleWrite::Kind::Range:
      return {Partitioning::Kind::Range, exchange.partitions, layout_keys(exchange.keys)};
    case ShuffleWrite::Kind::RoundRobin:
      return {Partitioning::Kind::RoundRobin, exchange.partitions};
    case ShuffleWrite::Kind::Single:
      break;
  }
  return Partitioning::single();
}

Partitioning read_partitioning(const AdaptiveRead& read, Partitioning written) {
  written.count = static_cast<int>(read.slices.size());
  if (read.skewed || read.local) return {.count = written.count};
  for (const ShuffleSlice& slice : read.slices)
    written.coalesced.emplace_back(slice.reduce_begin, slice.reduce_end);
  return written;
}

// After an inner join, a key of one side is also spelled as its match on the other.
void add_matching_spellings(LayoutKeys& keys, const Exprs& own, const Exprs& other) {
  for (LayoutKey& key : keys) {
    for (std::size_t index = 0; index < own.size(); ++index) {
      if (key.is_spelled(own[index])) key.spellings.push_back(other[index]);
    }
  }
}

OutputLayout join_layout(const JoinRows& join, const PhysicalPlans& sides) {
  using enum JoinRows::Algorithm;
  if (join.algorithm == Cartesian) return {};
  if (join.algorithm == BroadcastNestedLoop && keeps_build_side(join)) return {};
  if (join.type == JoinType::FullOuter) return {{.count = sides[0]->partitioning.count}};
  const bool inner = is_inner(join.type);
  const bool from_left =
      inner ? join.algorithm == SortMerge || !join.build_left : join.type != JoinType::RightOuter;
  OutputLayout layout = layout_of(sides[from_left ? 0 : 1]);
  const Exprs& own = from_left ? join.left_keys : join.right_keys;
  const Exprs& other = from_left ? join.right_keys : join.left_keys;
  if (inner) add_matching_spellings(layout.partitioning.keys, own, other);
  if (inner && join.algorithm == SortMerge) add_matching_spellings(layout.ordering, own, other);
  if (join.algorithm == ShuffledHash && keeps_build_side(join)) layout.ordering.clear();
  return layout;
}

Partitioning union_partitioning(const Exprs& output, const PhysicalPlans& children) {
  std::optional<Partitioning> shared;
  for (const PhysicalPtr& child : children) {
    const Partitioning own = child->partitioning.projected(renaming(child->output(), output));
    if (own.kind != Partitioning::Kind::Hash && own.kind != Partitioning::Kind::Single) return {};
    if (!shared) shared = own;
    if (own.kind != shared->kind || own.count != shared->count || own.coalesced != shared->coalesced ||
        own.keys.size() != shared->keys.size()) {
      return {};
    }
    for (std::size_t index = 0; index < own.keys.size(); ++index) {
      Exprs& spellings = shared->keys[index].spellings;
      std::erase_if(spellings, [&](const ExprPtr& expr) { return !own.keys[index].is_spelled(expr); });
      if (spellings.empty()) return {};
    }
  }
  return shared.value_or(Partitioning{});
}

OutputLayout unary_layout(const PlanPtr& node, const PhysicalPtr& child) {
  if (const auto* project = node->as<Project>()) return projected(layout_of(child), project->items);
  if (const auto* sort = node->as<Sort>()) return {child->partitioning, layout_keys(sort->keys)};
  if (const auto* group = node->as<GroupRows>()) {
    const bool sorted = group->strategy == GroupRows::Strategy::Sort;
    return {child->partitioning.projected(group->keys),
            sorted ? layout_keys(attributes_of(group->keys)) : LayoutKeys{}};
  }
  if (const auto* exchange = node->as<Exchange>()) return {exchange_partitioning(*exchange)};
  if (const auto* read = node->as<AdaptiveRead>()) return {read_partitioning(*read, child->partitioning)};
  if (const auto* top = node->as<TakeOrdered>())
    return {Partitioning::single(), project_keys(layout_keys(top->keys), top->items)};
  if (const auto* coalesce = node->as<Coalesce>())
    return {coalesce->partitions == 1 ? Partitioning::single() : Partitioning{}};
  if (node->is<CollectLimit>()) return {Partitioning::single()};
  if (node->is<Filter>() || node->is<Limit>() || node->is<Window>() || node->is<WindowGroupLimit>())
    return layout_of(child);
  if (node->is<Sample>() || node->is<Generate>() || node->is<MapInPython>())
    return {child->partitioning.projected(node->output())};
  return {};
}

OutputLayout derive_layout(const PlanPtr& node, const PhysicalPlans& children) {
  if (const auto* range = node->as<Range>()) return range_layout(*range);
  if (const auto* cached = node->as<CachedRelation>()) return cached_layout(*cached);
  if (const auto* stage = node->as<QueryStage>())
    return derive_layout(stage->source->node, stage->source->children);
  if (const auto* join = node->as<JoinRows>()) return join_layout(*join, children);
  if (const auto* all = node->as<UnionRows>())
    return {all->aligned ? union_partitioning(node->output(), children) : Partitioning{}};
  return children.empty() ? OutputLayout{} : unary_layout(node, children[0]);
}

}  // namespace

PhysicalPtr with_layout(PlanPtr node, PhysicalPlans children, PlanPtr logical) {
  OutputLayout layout = derive_layout(node, children);
  return std::make_shared<PhysicalPlan>(std::move(node), std::move(children), std::move(layout.partitioning),
                                        std::move(layout.ordering), std::move(logical));
}

}  // namespace firedrill
