#include "engine/planner/requirements.hpp"

#include <algorithm>

#include "engine/planner/nodes.hpp"

namespace firedrill {
namespace {

bool is_distributed_as(const PhysicalPtr& plan, const Distribution& required, const Conf& conf) {
  if (required.kind == Distribution::Kind::Broadcast) return is_broadcast(plan);
  return plan->partitioning.satisfies(required, conf.flag("spark.sql.requireAllClusterKeysForDistribution"));
}

bool needs_copartitioning(const std::vector<InputNeed>& needs) {
  return needs.size() == 2 && needs[0].distribution.kind == Distribution::Kind::Clustered;
}

Exchange exchange_for(const Distribution& required, const Conf& conf) {
  if (required.kind == Distribution::Kind::OnePartition) return {ShuffleWrite::Kind::Single};
  return {required.kind == Distribution::Kind::Ordered ? ShuffleWrite::Kind::Range : ShuffleWrite::Kind::Hash,
          required.partitions.value_or(shuffle_partitions(conf)), required.keys};
}

// Puts a join's keys in the order in which a side is already hashed, which may save its shuffle.
PhysicalPtr with_keys_as_partitioned(const PhysicalPtr& plan) {
  const JoinRows& join = *plan->as<JoinRows>();
  for (const bool left : {true, false}) {
    const Partitioning& partitioning = plan->child(left ? 0 : 1)->partitioning;
    const Exprs& keys = left ? join.left_keys : join.right_keys;
    if (partitioning.kind != Partitioning::Kind::Hash || partitioning.keys.size() != keys.size()) continue;
    if (partitioning.has_keys(keys)) return plan;
    std::vector<std::size_t> order;
    for (const LayoutKey& key : partitioning.keys) {
      for (std::size_t index = 0; index < keys.size(); ++index) {
        if (!key.is_spelled(keys[index]) || std::ranges::contains(order, index)) continue;
        order.push_back(index);
        break;
      }
    }
    if (order.size() != keys.size()) continue;
    JoinRows reordered = join;
    for (std::size_t index = 0; index < keys.size(); ++index) {
      reordered.left_keys[index] = join.left_keys[order[index]];
      reordered.right_keys[index] = join.right_keys[order[index]];
    }
    return make_physical(std::move(reordered), plan->children, plan->logical);
  }
  return plan;
}

// The side of a join whose partitioning the other has to follow, if either will do.
std::optional<std::size_t> model_side(const PhysicalPlans& sides, const std::vector<InputNeed>& needs,
                                      const Conf& conf) {
  std::vector<std::size_t> models;
  for (std::size_t side = 0; side < sides.size(); ++side) {
    const Partitioning& partitioning = sides[side]->partitioning;
    if (partitioning.kind == Partitioning::Kind::Hash && partitioning.coalesced.empty() &&
        (partitioning.has_keys(needs[side].distribution.keys) ||
         !conf.flag("spark.sql.requireAllClusterKeysForCoPartition"))) {
      models.push_back(side);
    }
  }
  const auto is_shuffled = [&](std::size_t side) { return sides[side]->is<Exchange>(); };
  const auto count = [&](std::size_t side) { return sides[side]->partitioning.count; };
  if (std::ranges::all_of(models, is_shuffled)) {
    const std::int64_t least = conf.integer("spark.sql.shuffle.partitions");
    std::erase_if(models, [&](std::size_t side) { return count(side) < least; });
  } else {
    std::erase_if(models, is_shuffled);
  }
  return models.empty() ? std::nullopt : std::optional(std::ranges::max(models, {}, count));
}

Exchange exchange_like(const Partitioning& model, const Exprs& model_keys, const Exprs& own_keys) {
  Exchange exchange{ShuffleWrite::Kind::Hash, model.count};
  for (const LayoutKey& key : model.keys) {
    const auto found =
        std::ranges::find_if(model_keys, [&](const ExprPtr& expr) { return key.is_spelled(expr); });
    exchange.keys.push_back(own_keys[found - model_keys.begin()]);
  }
  return exchange;
}

void copartition(PhysicalPlans& sides, const std::vector<InputNeed>& needs, const Conf& conf) {
  const auto is_small_single = [&](const PhysicalPtr& side) {
    const auto limit = static_cast<double>(conf.bytes("spark.sql.maxSinglePartitionBytes").count());
    return side->partitioning.kind == Partitioning::Kind::Single &&
           (!side->logical || estimate(side->logical, conf).bytes <= limit);
  };
  if (std::ranges::all_of(sides, is_small_single)) return;
  const std::optional<std::size_t> model = model_side(sides, needs, conf);
  for (std::size_t side = 0; side < sides.size(); ++side) {
    PhysicalPtr& plan = sides[side];
    const Distribution& required = needs[side].distribution;
    Exchange exchange = exchange_for(required, conf);
    if (model) {
      const Partitioning& wanted = sides[*model]->partitioning;
      const Exprs& model_keys = needs[*model].distribution.keys;
      if (are_copartitioned(wanted, model_keys, plan->partitioning, required.keys)) continue;
      exchange = exchange_like(wanted, model_keys, required.keys);
    }
    if (const auto* replaced = plan->as<Exchange>()) {
      exchange.cause = replaced->cause;
      plan = make_physical(std::move(exchange), plan->children, plan->logical);
    } else {
      plan = make_physical(std::move(exchange), {plan});
    }
  }
}

bool repartitions_in_vain(const PhysicalPtr& plan) {
  const auto* exchange = plan->as<Exchange>();
  if (exchange == nullptr || exchange->kind != ShuffleWrite::Kind::Hash) return false;
  const Partitioning& input = plan->child()->partitioning;
  return (exchange->cause == Exchange::Cause::RepartitionByColumn ||
          exchange->cause == Exchange::Cause::RepartitionByNumber) &&
         input.kind == Partitioning::Kind::Hash && input.coalesced.empty() &&
         input.count == exchange->partitions && input.has_keys(exchange->keys);
}

PhysicalPtr with_needs_met(PhysicalPtr plan, const Conf& conf) {
  if (needs_copartitioning(input_needs(*plan))) plan = with_keys_as_partitioned(plan);
  const std::vector<InputNeed> needs = input_needs(*plan);
  PhysicalPlans children = plan->children;
  for (std::size_t index = 0; index < children.size(); ++index) {
    const Distribution& required = needs[index].distribution;
    if (is_distributed_as(children[index], required, conf)) continue;
    children[index] = required.kind == Distribution::Kind::Broadcast
                          ? make_physical(BroadcastExchange{required.keys, plan->as<JoinRows>()->null_aware},
                                          {children[index]})
                          : make_physical(exchange_for(required, conf), {children[index]});
  }
  if (needs_copartitioning(needs)) copartition(children, needs, conf);
  for (std::size_t index = 0; index < children.size(); ++index) {
    if (!ordering_satisfies(children[index]->ordering, needs[index].ordering))
      children[index] = make_physical(Sort{needs[index].ordering, false}, {children[index]});
  }
  return with_children(plan, std::move(children));
}

PhysicalPtr without_idle_step(const PhysicalPtr& plan) {
  if (const auto* sort = plan->as<Sort>();
      sort != nullptr && ordering_satisfies(plan->child()->ordering, sort->keys))
    return plan->logical ? with_logical(plan->child(), plan->logical) : plan->child();
  if (plan->is<WindowGroupLimit>() && plan->child()->is<WindowGroupLimit>() &&
      plan->child()->as<WindowGroupLimit>()->partial) {
    return with_children(plan, plan->child()->children);
  }
  return plan;
}

}  // namespace

int shuffle_partitions(const Conf& conf) {
  constexpr std::string_view kInitial = "spark.sql.adaptive.coalescePartitions.initialPartitionNum";
  const bool initial = conf.has(kInitial) && conf.flag("spark.sql.adaptive.enabled") &&
                       conf.flag("spark.sql.adaptive.coalescePartitions.enabled");
  return static_cast<int>(conf.integer(initial ? kInitial : "spark.sql.shuffle.partitions"));
}

PhysicalPtr ensure_requirements(const PhysicalPtr& plan, const std::optional<Distribution>& result,
                                const Conf& conf) {
  PhysicalPtr ensured = rewrite_up(plan, [&](const PhysicalPtr& node) {
    if (result && repartitions_in_vain(node)) return node->child();
    return without_idle_step(with_needs_met(node, conf));
  });
  if (!result || is_distributed_as(ensured, *result, conf)) return ensured;
  Exchange exchange = exchange_for(*result, conf);
  exchange.cause =
      result->partitions ? Exchange::Cause::RepartitionByNumber : Exchange::Cause::RepartitionByColumn;
  return make_physical(std::move(exchange), {ensured});
}

bool meets_requirements(const PhysicalPtr& plan, const Distribution& result, const Conf& conf) {
  if (!is_distributed_as(plan, result, conf)) return false;
  const std::vector<InputNeed> needs = input_needs(*plan);
  for (std::size_t index = 0; index < needs.size(); ++index) {
    if (!ordering_satisfies(plan->child(index)->ordering, needs[index].ordering) ||
        !meets_requirements(plan->child(index), needs[index].distribution, conf)) {
      return false;
    }
  }
  return !needs_copartitioning(needs) ||
         are_copartitioned(plan->child(0)->partitioning, needs[0].distribution.keys,
                           plan->child(1)->partitioning, needs[1].distribution.keys);
}

}  // namespace firedrill
