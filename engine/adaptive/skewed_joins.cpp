// Mirrors Spark's OptimizeSkewedJoin. A large partition is cut between map tasks, and each piece is joined
// with the whole partition of the other side. So a side can be cut only if the other's unmatched rows are
// not wanted, and what one map task wrote stays together.
#include <algorithm>
#include <numeric>

#include "engine/adaptive/rules.hpp"
#include "engine/adaptive/size_runs.hpp"
#include "engine/planner/joins.hpp"

namespace firedrill {
namespace {

std::int64_t median_size(Sizes sizes) {
  std::ranges::sort(sizes);
  return std::max<std::int64_t>(1, (sizes[(sizes.size() - 1) / 2] + sizes[sizes.size() / 2]) / 2);
}

class SkewedSide {
 public:
  SkewedSide(const QueryStage& stage, bool can_split, const Conf& conf)
      : result_(*stage.result), can_split_(can_split), conf_(conf) {
    const double by_median = static_cast<double>(median_size(result_.partition_bytes)) *
                             conf.number("spark.sql.adaptive.skewJoin.skewedPartitionFactor");
    threshold_ = std::max(conf.bytes("spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes").count(),
                          static_cast<std::int64_t>(std::min(by_median, 9e18)));
    Sizes ordinary = result_.partition_bytes;
    std::erase_if(ordinary, [&](std::int64_t size) { return size > threshold_; });
    const std::int64_t mean =
        std::reduce(ordinary.begin(), ordinary.end()) / std::max(std::ssize(ordinary), 1Z);
    target_ = std::max(conf.bytes("spark.sql.adaptive.advisoryPartitionSizeInBytes").count(), mean);
  }

  std::vector<ShuffleSlice> pieces(int reducer) {
    constexpr double kSmallFactor = 0.2;
    if (!can_split_ || result_.partition_bytes[reducer] <= threshold_)
      return {whole_reducers(*result_.shuffle, reducer, reducer + 1)};
    std::vector<ShuffleSlice> slices = split_reducer(*result_.shuffle, reducer, target_, kSmallFactor, conf_);
    read.skewed |= slices.size() > 1;
    return slices;
  }

  AdaptiveRead read;

 private:
  const StageOutput& result_;
  bool can_split_;
  const Conf& conf_;
  std::int64_t threshold_ = 0;
  std::int64_t target_ = 0;
};

// The side's shuffle, if it is finished, was added for this join, and has nothing but the join's sort above.
const QueryStage* join_shuffle(const JoinRows& join, const PhysicalPtr& side) {
  const bool merges = join.algorithm == JoinRows::Algorithm::SortMerge;
  if (merges ? !side->is<Sort>() : join.algorithm != JoinRows::Algorithm::ShuffledHash) return nullptr;
  const auto* stage = (merges ? side->child() : side)->as<QueryStage>();
  return stage != nullptr && !stage->result->partition_bytes.empty() &&
                 stage->exchange()->cause == Exchange::Cause::Requirement
             ? stage
             : nullptr;
}

PhysicalPtr with_read(const PhysicalPtr& side, AdaptiveRead read) {
  if (!side->is<Sort>()) return make_physical(std::move(read), {side});
  return with_children(side, {make_physical(std::move(read), side->children)});
}

PhysicalPtr split_join(const PhysicalPtr& plan, const Conf& conf) {
  using enum JoinType;
  const auto* join = plan->as<JoinRows>();
  if (join == nullptr || join->skewed) return plan;
  const QueryStage* left_stage = join_shuffle(*join, plan->child(0));
  const QueryStage* right_stage = join_shuffle(*join, plan->child(1));
  if (left_stage == nullptr || right_stage == nullptr) return plan;

  const JoinType type = join->type;
  SkewedSide left(*left_stage, is_inner(type) || type == LeftOuter || type == LeftSemi || type == LeftAnti,
                  conf);
  SkewedSide right(*right_stage, is_inner(type) || type == RightOuter, conf);
  for (int reducer = 0; reducer < left_stage->result->shuffle->reducers; ++reducer) {
    const std::vector<ShuffleSlice> right_pieces = right.pieces(reducer);
    for (const ShuffleSlice& piece : left.pieces(reducer)) {
      left.read.slices.insert(left.read.slices.end(), right_pieces.size(), piece);
      right.read.slices.append_range(right_pieces);
    }
  }
  if (!left.read.skewed && !right.read.skewed) return plan;
  JoinRows split = *join;
  split.skewed = true;
  return make_physical(std::move(split),
                       {with_read(plan->child(0), left.read), with_read(plan->child(1), right.read)},
                       plan->logical);
}

}  // namespace

PhysicalPtr split_skewed_joins(const PhysicalPtr& plan, const Conf& conf) {
  if (!conf.flag("spark.sql.adaptive.skewJoin.enabled")) return plan;
  return rewrite_up(plan, [&](const PhysicalPtr& node) { return split_join(node, conf); });
}

}  // namespace firedrill
