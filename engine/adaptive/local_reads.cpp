// Mirrors Spark's OptimizeShuffleWithLocalRead. A join that has become a broadcast join no longer needs its
// shuffles, so each task reads one map task's output where it lies. That also undoes the skew of a hot key.
#include "engine/adaptive/rules.hpp"
#include "engine/adaptive/size_runs.hpp"

namespace firedrill {
namespace {

bool can_read_locally(const PhysicalPtr& plan) {
  const QueryStage* stage = shuffle_stage(plan);
  if (stage == nullptr || stage->result->partition_bytes.empty()) return false;
  const Exchange& exchange = *stage->exchange();
  return exchange.kind != ShuffleWrite::Kind::Single &&
         (exchange.cause == Exchange::Cause::Requirement ||
          (exchange.cause == Exchange::Cause::RebalanceByNone && !plan->is<AdaptiveRead>()));
}

PhysicalPtr local_read(const PhysicalPtr& plan) {
  const Shuffle& shuffle = *shuffle_stage(plan)->result->shuffle;
  const auto* coalesced = plan->as<AdaptiveRead>();
  const int tasks = coalesced != nullptr ? static_cast<int>(coalesced->slices.size()) : shuffle.reducers;
  const auto mappers = static_cast<int>(shuffle.outputs.size());
  AdaptiveRead read{.local = true};
  for (const SizeRun maps : divide_evenly(mappers, std::min(tasks, mappers))) {
    for (const SizeRun reducers : divide_evenly(shuffle.reducers, std::max(tasks / mappers, 1)))
      read.slices.push_back({maps.begin, maps.end, reducers.begin, reducers.end});
  }
  return make_physical(std::move(read), {coalesced != nullptr ? plan->child() : plan});
}

PhysicalPtr with_local_probe_side(const PhysicalPtr& plan) {
  const auto* join = plan->as<JoinRows>();
  if (join == nullptr || join->algorithm != JoinRows::Algorithm::BroadcastHash) return plan;
  PhysicalPlans sides = plan->children;
  PhysicalPtr& probe = sides[join->build_left ? 1 : 0];
  if (can_read_locally(probe)) probe = local_read(probe);
  return with_children(plan, std::move(sides));
}

}  // namespace

PhysicalPtr read_locally(const PhysicalPtr& plan, const Conf& conf) {
  if (!conf.flag("spark.sql.adaptive.localShuffleReader.enabled")) return plan;
  return can_read_locally(plan) ? local_read(plan) : rewrite_up(plan, with_local_probe_side);
}

}  // namespace firedrill
