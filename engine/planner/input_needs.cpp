// Each operator's requiredChildDistribution and requiredChildOrdering.
#include <algorithm>

#include "engine/expr/python_function.hpp"
#include "engine/planner/nodes.hpp"
#include "engine/planner/requirements.hpp"

namespace firedrill {
namespace {

InputNeed sorted_groups(const Exprs& keys, const Exprs& order_within = {}) {
  InputNeed need{Distribution::grouped_by(keys), ascending(keys)};
  need.ordering.append_range(order_within);
  return need;
}

InputNeed join_side_need(const JoinRows& join, bool left) {
  using enum JoinRows::Algorithm;
  const Exprs& keys = left ? join.left_keys : join.right_keys;
  InputNeed need;
  if (join.algorithm == SortMerge) need.ordering = ascending(keys);
  if (join.algorithm == SortMerge || join.algorithm == ShuffledHash) {
    if (!join.skewed) need.distribution = Distribution::grouped_by(keys);
  } else if (join.algorithm != Cartesian && left == join.build_left) {
    need.distribution = {Distribution::Kind::Broadcast, keys};
  }
  return need;
}

InputNeed unary_need(const PhysicalPlan& plan) {
  if (const auto* group = plan.as<GroupRows>()) {
    return {group->after_shuffle ? Distribution::grouped_by(group->keys) : Distribution{},
            group->strategy == GroupRows::Strategy::Sort ? ascending(group->keys) : Exprs{}};
  }
  if (const auto* sort = plan.as<Sort>(); sort != nullptr && sort->global)
    return {{Distribution::Kind::Ordered, sort->keys}};
  if (const auto* limit = plan.as<Limit>(); limit != nullptr && limit->global)
    return {{Distribution::Kind::OnePartition}};
  if (const auto* window = plan.as<Window>()) return sorted_groups(window->partition_by, window->order_by);
  if (const auto* limit = plan.as<WindowGroupLimit>()) {
    InputNeed need = sorted_groups(limit->partition_by, limit->order_by);
    if (limit->partial) need.distribution = {};
    return need;
  }
  if (const auto* map = plan.as<MapInPython>();
      map != nullptr && map->function->kind == PythonFunction::Kind::GroupedMap) {
    return sorted_groups(map->keys);
  }
  if (const auto* write = plan.as<WriteFiles>()) {
    Exprs columns;
    for (const std::size_t index : write->job->partition_columns) columns.push_back(plan.output()[index]);
    return {.ordering = ascending(columns)};
  }
  return {};
}

}  // namespace

std::vector<InputNeed> input_needs(const PhysicalPlan& plan) {
  if (const auto* join = plan.as<JoinRows>())
    return {join_side_need(*join, true), join_side_need(*join, false)};
  if (plan.children.size() == 1) return {unary_need(plan)};
  return std::vector<InputNeed>(plan.children.size());
}

std::optional<Distribution> promised_distribution(const PhysicalPtr& plan) {
  if (const auto* exchange = plan->as<Exchange>();
      exchange != nullptr && exchange->kind == ShuffleWrite::Kind::Hash) {
    Distribution promise = Distribution::grouped_by(exchange->keys);
    if (exchange->cause == Exchange::Cause::RepartitionByNumber) promise.partitions = exchange->partitions;
    if (promise.partitions || exchange->cause == Exchange::Cause::RepartitionByColumn) return promise;
  }
  if (plan->is<Filter>() || (plan->is<Sort>() && !plan->as<Sort>()->global))
    return promised_distribution(plan->child());
  if (!plan->is<Project>()) return Distribution{};
  std::optional<Distribution> promise = promised_distribution(plan->child());
  const ColumnIds kept = ids_of(plan->output());
  const auto is_kept = [&](const ExprPtr& key) { return key->is<Attribute>() && kept.contains(id_of(key)); };
  return promise && std::ranges::all_of(promise->keys, is_kept) ? promise : std::nullopt;
}

}  // namespace firedrill
