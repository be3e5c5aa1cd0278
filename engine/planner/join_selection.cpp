#include <algorithm>

#include "engine/planner/joins.hpp"
#include "engine/planner/nodes.hpp"
#include "engine/planner/requirements.hpp"

namespace firedrill {
namespace {

using JoinAlgorithm = JoinRows::Algorithm;

const QueryStage* started_stage(const PlanPtr& plan) {
  const auto* started = plan->as<StartedPlan>();
  return started != nullptr ? started->stage() : nullptr;
}

std::span<const std::int64_t> measured_partitions(const PlanPtr& plan) {
  const QueryStage* stage = started_stage(plan);
  return stage != nullptr ? std::span(stage->result->partition_bytes) : std::span<std::int64_t>();
}

class JoinSelector {
 public:
  JoinSelector(const PlanPtr& plan, Estimator& estimator, const Conf& conf)
      : plan_(plan), join_(*plan->as<Join>()), conf_(conf), keys_(join_keys(plan)) {
    left_ = describe(true, estimator.of(plan->child(0)));
    right_ = describe(false, estimator.of(plan->child(1)));
  }

  [[nodiscard]] JoinRows select() const {
    if (const auto kept = with_started_broadcast()) return *kept;
    if (keys_.null_aware) return by_keys(JoinAlgorithm::BroadcastHash, false);
    if (!keys_.left.empty()) {
      if (const auto hinted = hinted_equi_join()) return *hinted;
      if (const auto chosen = equi_join_by_size()) return *chosen;
    }
    return loop_join();
  }

 private:
  struct Side {
    double bytes = 0;
    JoinHint hint = JoinHint::None;
    bool can_broadcast = false;  // For a hash join of this type.
    bool can_hash = false;
    bool is_small = false;
    bool avoids_broadcast = false;
    bool prefers_hash = false;
  };

  [[nodiscard]] Side describe(bool left, const Statistics& size) const {
    using enum JoinType;
    const JoinType type = join_.type;

    constexpr std::string_view kAdaptive = "spark.sql.adaptive.autoBroadcastJoinThreshold";
    const std::optional<Bytes> threshold = conf_.byte_limit(
        size.measured && conf_.has(kAdaptive) ? kAdaptive : "spark.sql.autoBroadcastJoinThreshold");
    Side side{
        .bytes = size.bytes,
        .hint = left ? join_.left_hint : join_.right_hint,
        .can_broadcast = is_inner(type) || (type != FullOuter && left == (type == RightOuter)),
        .can_hash = !left || (type != LeftSemi && type != LeftAnti && type != Existence),
        .is_small = threshold && size.bytes <= static_cast<double>(threshold->count()),
    };
    if (side.hint == JoinHint::None) add_runtime_advice(side, left);
    return side;
  }

  // A shuffle join skips a partition at once if the side that drives it is empty there.
  void add_runtime_advice(Side& side, bool left) const {
    using enum JoinType;
    const auto partitions = measured_partitions(plan_->child(left ? 0 : 1));
    if (partitions.empty()) return;
    const bool keeps_unmatched =
        join_.type == LeftOuter || join_.type == RightOuter || join_.type == LeftAnti;
    side.avoids_broadcast =
        side.can_broadcast &&
        (is_sparse(partitions)
             ? !keeps_unmatched
             : keeps_unmatched && is_sparse(measured_partitions(plan_->child(left ? 1 : 0))));
    const Bytes limit = conf_.bytes("spark.sql.adaptive.maxShuffledHashJoinLocalMapThreshold");
    side.prefers_hash = conf_.bytes("spark.sql.adaptive.advisoryPartitionSizeInBytes") <= limit &&
                        std::ranges::max(partitions) <= limit.count();
    if (side.avoids_broadcast && side.prefers_hash) side.hint = JoinHint::ShuffleHash;
  }

  [[nodiscard]] bool is_sparse(std::span<const std::int64_t> partitions) const {
    const auto filled = std::ssize(partitions) - std::ranges::count(partitions, 0);
    return filled > 0 && static_cast<double>(filled) / static_cast<double>(partitions.size()) <
                             conf_.number("spark.sql.adaptive.nonEmptyPartitionRatioForBroadcastJoin");
  }

  [[nodiscard]] JoinRows by_keys(JoinAlgorithm algorithm, bool build_left) const {
    return {algorithm,      join_.type,   keys_.left, keys_.right,
            keys_.residual, join_.exists, build_left, keys_.null_aware};
  }

  [[nodiscard]] JoinRows by_condition(JoinAlgorithm algorithm, bool build_left) const {
    return {algorithm, join_.type, {}, {}, join_.condition, join_.exists, build_left};
  }

  [[nodiscard]] bool is_hinted(JoinHint hint) const { return left_.hint == hint || right_.hint == hint; }

  [[nodiscard]] std::optional<JoinRows> with_started_broadcast() const {
    for (const bool left : {true, false}) {
      const QueryStage* stage = started_stage(plan_->child(left ? 0 : 1));
      const auto* broadcast = stage != nullptr ? stage->source->as<BroadcastExchange>() : nullptr;
      if (broadcast == nullptr) continue;
      return broadcast->keys.empty() ? by_condition(JoinAlgorithm::BroadcastNestedLoop, left)
                                     : by_keys(JoinAlgorithm::BroadcastHash, left);
    }
    return std::nullopt;
  }

  // Builds the side that qualifies, or the smaller if both do.
  template <class Qualifies>
  [[nodiscard]] std::optional<JoinRows> hash_join(JoinAlgorithm algorithm, Qualifies qualifies) const {
    const bool left = qualifies(left_, right_);
    const bool right = qualifies(right_, left_);
    if (!left && !right) return std::nullopt;
    return by_keys(algorithm, left && (!right || left_.bytes < right_.bytes));
  }

  [[nodiscard]] std::optional<JoinRows> merge_join() const {
    if (!std::ranges::all_of(keys_.left, [](const ExprPtr& key) { return key->type.is_orderable(); }))
      return std::nullopt;
    return by_keys(JoinAlgorithm::SortMerge, false);
  }

  [[nodiscard]] std::optional<JoinRows> hinted_equi_join() const {
    auto join = hash_join(JoinAlgorithm::BroadcastHash, [](const Side& side, const Side& /*other*/) {
      return side.can_broadcast && side.hint == JoinHint::Broadcast;
    });
    if (!join && is_hinted(JoinHint::Merge)) join = merge_join();
    if (!join) {
      join = hash_join(JoinAlgorithm::ShuffledHash, [](const Side& side, const Side& /*other*/) {
        return side.can_hash && side.hint == JoinHint::ShuffleHash;
      });
    }
    if (!join && is_hinted(JoinHint::ShuffleReplicate) && is_inner(join_.type))
      join = by_condition(JoinAlgorithm::Cartesian, false);
    return join;
  }

  [[nodiscard]] bool suits_shuffled_hash(const Side& side, const Side& other) const {
    const auto threshold = conf_.byte_limit("spark.sql.autoBroadcastJoinThreshold");
    return !conf_.flag("spark.sql.join.preferSortMergeJoin") && threshold &&
           side.bytes < static_cast<double>(threshold->count()) * shuffle_partitions(conf_) &&
           side.bytes * static_cast<double>(conf_.integer("spark.sql.shuffledHashJoinFactor")) <= other.bytes;
  }

  [[nodiscard]] std::optional<JoinRows> equi_join_by_size() const {
    auto join = hash_join(JoinAlgorithm::BroadcastHash, [](const Side& side, const Side& /*other*/) {
      return side.can_broadcast && side.is_small && !side.avoids_broadcast;
    });
    if (!join) {
      join = hash_join(JoinAlgorithm::ShuffledHash, [&](const Side& side, const Side& other) {
        return side.can_hash && (side.prefers_hash || suits_shuffled_hash(side, other));
      });
    }
    return join ? join : merge_join();
  }

  [[nodiscard]] JoinRows loop_join() const {
    const bool inner = is_inner(join_.type);
    const bool left_is_better =
        inner || join_.type == JoinType::FullOuter ? left_.bytes < right_.bytes : left_.can_broadcast;
    const auto nested_loop = [&](bool left, bool right) {
      return by_condition(JoinAlgorithm::BroadcastNestedLoop, left == right ? left_is_better : left);
    };
    if (is_hinted(JoinHint::Broadcast))
      return nested_loop(left_.hint == JoinHint::Broadcast, right_.hint == JoinHint::Broadcast);
    if (inner && (is_hinted(JoinHint::ShuffleReplicate) || (!left_.is_small && !right_.is_small)))
      return by_condition(JoinAlgorithm::Cartesian, false);
    return nested_loop(left_.is_small, right_.is_small);
  }

  const PlanPtr& plan_;
  const Join& join_;
  const Conf& conf_;
  JoinKeys keys_;
  Side left_;
  Side right_;
};

}  // namespace

JoinRows select_join(const PlanPtr& join, Estimator& estimator, const Conf& conf) {
  return JoinSelector(join, estimator, conf).select();
}

}  // namespace firedrill
