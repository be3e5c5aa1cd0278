// Mirrors Spark's OptimizeSkewInRebalancePartitions: what is above the advisory size is cut between map
// tasks.
#include "engine/adaptive/rules.hpp"
#include "engine/adaptive/size_runs.hpp"

namespace firedrill {
namespace {

PhysicalPtr split_rebalance(const PhysicalPtr& plan, const Conf& conf) {
  const auto* stage = plan->as<QueryStage>();
  if (stage == nullptr || stage->result->partition_bytes.empty()) return plan;
  const Exchange::Cause cause = stage->exchange()->cause;
  if (cause != Exchange::Cause::RebalanceByNone && cause != Exchange::Cause::RebalanceByColumn) return plan;

  const Shuffle& shuffle = *stage->result->shuffle;
  const std::int64_t target = conf.bytes("spark.sql.adaptive.advisoryPartitionSizeInBytes").count();
  const double small_factor = conf.number("spark.sql.adaptive.rebalancePartitionsSmallPartitionFactor");
  AdaptiveRead read{.skewed = true};
  for (int reducer = 0; reducer < shuffle.reducers; ++reducer) {
    if (stage->result->partition_bytes[reducer] > target) {
      read.slices.append_range(split_reducer(shuffle, reducer, target, small_factor, conf));
    } else {
      read.slices.push_back(whole_reducers(shuffle, reducer, reducer + 1));
    }
  }
  return std::ssize(read.slices) == shuffle.reducers ? plan : make_physical(std::move(read), {plan});
}

}  // namespace

PhysicalPtr split_skewed_rebalances(const PhysicalPtr& plan, const Conf& conf) {
  if (!conf.flag("spark.sql.adaptive.optimizeSkewsInRebalancePartitions.enabled")) return plan;
  return rewrite_up(plan, [&](const PhysicalPtr& node) { return split_rebalance(node, conf); });
}

}  // namespace firedrill
