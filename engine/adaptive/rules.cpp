#include "engine/adaptive/rules.hpp"

#include "engine/planner/requirements.hpp"

namespace firedrill {

const QueryStage* shuffle_stage(const PhysicalPtr& plan) {
  const auto* stage = (plan->is<AdaptiveRead>() ? plan->child() : plan)->as<QueryStage>();
  return stage != nullptr && stage->exchange() != nullptr ? stage : nullptr;
}

ShuffleSlice whole_reducers(const Shuffle& shuffle, int begin, int end) {
  return {0, static_cast<int>(shuffle.outputs.size()), begin, end};
}

PhysicalPtr adapt_reads(const PhysicalPtr& plan, const Distribution& result, const PlanningContext& context) {
  PhysicalPtr adapted = plan;
  const auto adopt_if_valid = [&](const PhysicalPtr& changed) {
    if (changed != adapted && meets_requirements(changed, result, context.conf)) adapted = changed;
  };
  adopt_if_valid(split_skewed_rebalances(adapted, context.conf));
  adopt_if_valid(coalesce_partitions(adapted, context));
  adopt_if_valid(read_locally(adapted, context.conf));
  return adapted;
}

}  // namespace firedrill
