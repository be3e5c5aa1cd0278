// Mirrors Spark's CoalesceShufflePartitions: small neighbouring reduce partitions become one task.
#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "engine/adaptive/rules.hpp"
#include "engine/adaptive/size_runs.hpp"

namespace firedrill {
namespace {

// Shuffles whose partitions meet in one task, and so must be merged alike.
struct CoalesceGroup {
  PhysicalPlans reads;  // QueryStages, or all of them AdaptiveReads that split skewed partitions.
  bool multiplies_rows = false;

  [[nodiscard]] std::int64_t bytes() const {
    std::int64_t total = 0;
    for (const PhysicalPtr& read : reads) {
      const Sizes& sizes = shuffle_stage(read)->result->partition_bytes;
      total += std::reduce(sizes.begin(), sizes.end());
    }
    return total;
  }
};

bool is_loop_join(const PhysicalPlan& plan) {
  const auto* join = plan.as<JoinRows>();
  return join != nullptr && join->left_keys.empty();
}

// False if the plan's partitions also come from something that cannot be merged.
bool add_coalescible_reads(const PhysicalPtr& plan, PhysicalPlans& reads) {
  if (const QueryStage* stage = shuffle_stage(plan)) {
    reads.push_back(plan);
    return stage->exchange()->kind != ShuffleWrite::Kind::Single &&
           stage->exchange()->cause != Exchange::Cause::RepartitionByNumber;
  }
  if (plan->children.empty()) return is_broadcast(plan);
  return std::ranges::all_of(plan->children,
                             [&](const PhysicalPtr& child) { return add_coalescible_reads(child, reads); });
}

void add_coalesce_groups(const PhysicalPtr& plan, bool multiplies_rows, std::vector<CoalesceGroup>& groups) {
  const auto* join = plan->as<JoinRows>();
  const bool pairs_partitions =
      join != nullptr && !is_loop_join(*plan) && join->algorithm != JoinRows::Algorithm::BroadcastHash;
  if (shuffle_stage(plan) == nullptr && !pairs_partitions) {
    for (const PhysicalPtr& child : plan->children)
      add_coalesce_groups(child, multiplies_rows || is_loop_join(*plan), groups);
    return;
  }
  CoalesceGroup group{.multiplies_rows = multiplies_rows || !find_nodes(plan, is_loop_join).empty()};
  if (add_coalescible_reads(plan, group.reads)) groups.push_back(std::move(group));
}

class GroupCoalescer {
 public:
  GroupCoalescer(const CoalesceGroup& group, std::int64_t least_tasks, const Conf& conf)
      : group_(group), least_(conf.bytes("spark.sql.adaptive.coalescePartitions.minPartitionSize").count()) {
    const std::int64_t advisory = group.multiplies_rows
                                      ? least_
                                      : conf.bytes("spark.sql.adaptive.advisoryPartitionSizeInBytes").count();
    target_ = std::max(least_, std::min(advisory, (group.bytes() + least_tasks - 1) / least_tasks));
  }

  // One for each of the group's reads, or none if there would not be fewer tasks.
  std::vector<AdaptiveRead> coalesce() {
    const auto is_split = [](const PhysicalPtr& read) { return read->is<AdaptiveRead>(); };
    if (!add_up_sizes()) return {};
    reads_.resize(group_.reads.size());
    if (std::ranges::none_of(group_.reads, is_split)) {
      const SizeRun all{0, static_cast<int>(sizes_.size())};
      add_coalesced(all);
      if (reads_[0].slices.empty()) add_run(all);
      return sizes_.empty() || reads_[0].slices.size() < sizes_.size() ? reads_ : std::vector<AdaptiveRead>();
    }
    if (!std::ranges::all_of(group_.reads, is_split) || !are_split_alike()) return {};
    coalesce_between_splits();
    return reads_[0].slices.size() < given(0).slices.size() ? reads_ : std::vector<AdaptiveRead>();
  }

 private:
  [[nodiscard]] const AdaptiveRead& given(std::size_t index) const {
    return *group_.reads[index]->as<AdaptiveRead>();
  }

  [[nodiscard]] bool are_split_alike() const {
    return std::ranges::all_of(group_.reads, [&](const PhysicalPtr& read) {
      return std::ranges::equal(read->as<AdaptiveRead>()->slices, given(0).slices, {},
                                &ShuffleSlice::reduce_begin, &ShuffleSlice::reduce_begin);
    });
  }

  bool add_up_sizes() {
    for (const PhysicalPtr& read : group_.reads) {
      const Sizes& own = shuffle_stage(read)->result->partition_bytes;
      if (own.empty()) continue;
      if (sizes_.empty()) sizes_.resize(own.size());
      if (own.size() != sizes_.size()) return false;
      std::ranges::transform(sizes_, own, sizes_.begin(), std::plus());
    }
    return true;
  }

  void add_run(SizeRun run) {
    for (std::size_t index = 0; index < reads_.size(); ++index) {
      reads_[index].slices.push_back(
          whole_reducers(*shuffle_stage(group_.reads[index])->result->shuffle, run.begin, run.end));
      reads_[index].coalesced |= run.end - run.begin != 1;
    }
  }

  void add_coalesced(SizeRun range) {
    for (const SizeRun run : coalesce_sizes(sizes_, range, target_, least_)) add_run(run);
  }

  void coalesce_between_splits() {
    const std::vector<ShuffleSlice>& tasks = given(0).slices;
    int gap_begin = 0;
    for (std::size_t task = 0; task < tasks.size(); ++task) {
      const int reducer = tasks[task].reduce_begin;
      const bool continues_split = reducer < gap_begin;
      if (!continues_split) {
        if (task + 1 == tasks.size() || tasks[task + 1].reduce_begin != reducer) continue;
        add_coalesced({gap_begin, reducer});
        gap_begin = reducer + 1;
      }
      for (std::size_t index = 0; index < reads_.size(); ++index) {
        reads_[index].slices.push_back(given(index).slices[task]);
        reads_[index].skewed = given(index).skewed;
      }
    }
    add_coalesced({gap_begin, static_cast<int>(sizes_.size())});
  }

  const CoalesceGroup& group_;
  std::int64_t least_;
  std::int64_t target_ = 0;
  Sizes sizes_;
  std::vector<AdaptiveRead> reads_;
};

std::int64_t least_tasks(const PlanningContext& context) {
  constexpr std::string_view kLeast = "spark.sql.adaptive.coalescePartitions.minPartitionNum";
  if (context.conf.has(kLeast)) return context.conf.integer(kLeast);
  return context.conf.flag("spark.sql.adaptive.coalescePartitions.parallelismFirst")
             ? context.default_parallelism()
             : 1;
}

PhysicalPtr with_reads(const PhysicalPtr& plan, const std::map<const QueryStage*, AdaptiveRead>& by_stage) {
  const QueryStage* stage = shuffle_stage(plan);
  if (stage == nullptr)
    return map_children(plan, [&](const PhysicalPtr& child) { return with_reads(child, by_stage); });
  const auto found = by_stage.find(stage);
  if (found == by_stage.end()) return plan;
  return make_physical(found->second, {plan->is<AdaptiveRead>() ? plan->child() : plan});
}

}  // namespace

PhysicalPtr coalesce_partitions(const PhysicalPtr& plan, const PlanningContext& context) {
  if (!context.conf.flag("spark.sql.adaptive.coalescePartitions.enabled")) return plan;
  std::vector<CoalesceGroup> groups;
  add_coalesce_groups(plan, false, groups);
  double total = 0;
  for (const CoalesceGroup& group : groups) total += static_cast<double>(group.bytes());

  std::map<const QueryStage*, AdaptiveRead> by_stage;
  for (const CoalesceGroup& group : groups) {
    const auto tasks = static_cast<double>(least_tasks(context));
    const std::int64_t share =
        std::llround(total > 0 ? tasks * static_cast<double>(group.bytes()) / total : tasks);
    std::vector<AdaptiveRead> reads =
        GroupCoalescer(group, std::max<std::int64_t>(share, 1), context.conf).coalesce();
    for (std::size_t index = 0; index < reads.size(); ++index)
      by_stage[shuffle_stage(group.reads[index])] = std::move(reads[index]);
  }
  return with_reads(plan, by_stage);
}

}  // namespace firedrill
