#include "engine/execution/lowering.hpp"

#include <algorithm>

#include "engine/base/limits.hpp"
#include "engine/execution/cache.hpp"
#include "engine/execution/kept_broadcast.hpp"
#include "engine/execution/overwritten_input.hpp"
#include "engine/execution/stage_jobs.hpp"
#include "engine/execution/subqueries.hpp"
#include "engine/planner/file_scan.hpp"
#include "engine/planner/joins.hpp"

namespace firedrill {
namespace {

const Limit& limit_of(const PhysicalPtr& plan) {
  return plan->is<TakeOrdered>() ? plan->as<TakeOrdered>()->limit : plan->as<CollectLimit>()->limit;
}

class Lowering {
 public:
  explicit Lowering(QueryScope& scope) : scope_(scope) {}

  StagePlan run(const PhysicalPtr& plan) && {
    result_.root = lowered(plan);
    return std::move(result_);
  }

 private:
  PlanPtr lowered(const PhysicalPtr& plan) {
    PlanPtr node = runnable(plan);
    std::shared_ptr<RowTally>& tally = scope_.tallies[plan];
    if (!tally) tally = std::make_shared<RowTally>();
    result_.tallies[node] = tally;
    return node;
  }

  PlanPtr runnable(const PhysicalPtr& plan) {
    if (const auto* stage = plan->as<QueryStage>()) return read_stage(*stage, plan->output());
    if (const auto* read = plan->as<AdaptiveRead>())
      return read_shuffle(plan->output(), shuffle_stage(plan)->result->shuffle, read->slices);
    if (const auto* cached = plan->as<CachedRelation>()) return read_cache(*cached);
    if (plan->is<TakeOrdered>() || plan->is<CollectLimit>()) return limit_in_one_task(plan);

    const PlanPtr node = with_subquery_values(scope_, plan->node);
    if (const auto* range = node->as<Range>()) limits::checked_partitions(range->slices.value_or(1));
    if (const auto* scan = node->as<FileScan>()) return with_tasks(*scan);
    if (const auto* scan = node->as<LocalScan>()) {
      const auto slices = scan->rows.rows <= 1
                              ? scan->rows.rows
                              : std::min<std::int64_t>(scan->rows.rows, scope_.planning.leaf_parallelism());
      return make_plan(LocalScan{scan->columns, scan->rows, static_cast<int>(slices)});
    }
    Plans children;
    for (const PhysicalPtr& child : plan->children) children.push_back(lowered(child));
    if (node->is<UnionRows>())
      return make_plan(UnionRows{plan->partitioning.kind != Partitioning::Kind::Unknown},
                       std::move(children));
    if (node->is<WriteFiles>() || (node->is<Coalesce>() && node->as<Coalesce>()->partitions == 1))
      children[0] = with_some_partition(children[0]);
    if (const auto* join = node->as<JoinRows>();
        join != nullptr && join->algorithm == JoinRows::Algorithm::BroadcastNestedLoop &&
        keeps_build_side(*join)) {
      const QueryStage& built = *plan->child(join->build_left ? 0 : 1)->as<QueryStage>();
      result_.root = with_children(node, std::move(children));
      return join_keeping_broadcast(scope_, result_, *built.result);
    }
    return with_children(node, std::move(children));
  }

  PlanPtr with_tasks(FileScan scan) {
    check_scan({scan.table, scan.columns, scan.data_filters}, scope_.conf());
    const std::vector<std::size_t> files =
        select_files(*scan.table, scan.columns, scan.partition_filters, scope_.eval_context());
    scan.tasks = std::make_shared<std::vector<std::vector<FileSplit>>>(
        pack_splits(*scan.table, files, scope_.conf(), scope_.jobs.default_parallelism()));
    PlanPtr plan = make_plan(std::move(scan));
    fail_if_input_is_within(plan, scope_.overwritten);
    return plan;
  }

  PlanPtr read_stage(const QueryStage& stage, const Exprs& columns) {
    if (const auto* cached = stage.source->as<CachedRelation>()) return read_cache(*cached);
    if (stage.exchange() == nullptr)
      return make_plan(BroadcastRead{columns, finished_broadcast(scope_, stage).broadcast});
    return read_whole_shuffle(columns, shuffle_of(scope_, *stage.result));
  }

  PlanPtr read_whole_shuffle(const Exprs& columns, const std::shared_ptr<Shuffle>& shuffle) {
    std::vector<ShuffleSlice> slices;
    for (int reducer = 0; reducer < shuffle->reducers; ++reducer)
      slices.push_back(whole_reducers(*shuffle, reducer, reducer + 1));
    return read_shuffle(columns, shuffle, std::move(slices));
  }

  PlanPtr read_shuffle(const Exprs& columns, const std::shared_ptr<Shuffle>& shuffle,
                       std::vector<ShuffleSlice> slices) {
    depend_on(shuffle);
    return make_plan(ShuffleRead{columns, shuffle, std::move(slices)});
  }

  PlanPtr read_cache(const CachedRelation& relation) {
    const auto entry = std::static_pointer_cast<CacheEntry>(relation.data);
    result_.caches.emplace(entry->id(), entry);
    Plans source{inlined(entry->source())};
    if (entry->is_built()) source.clear();
    if (!source.empty()) fail_if_input_is_within(source[0], scope_.overwritten);
    const StorageLevel& level = entry->level();
    return make_plan(CacheScan{relation.columns, relation.fields, entry->id(), level.use_memory,
                               level.use_disk, entry->blocks()},
                     std::move(source));
  }

  // Its shuffle is no query stage: AQE does not see it.
  PlanPtr limit_in_one_task(const PhysicalPtr& plan) {
    StagePlan first_rows = limit_each_task(scope_, plan);
    if (partition_count(first_rows.root) <= 1)
      return limit_merged_rows(scope_, plan, with_some_partition(inlined(first_rows)));
    const auto shuffle = make_shuffle(scope_, first_rows, {ShuffleWrite::Kind::Single});
    return limit_merged_rows(scope_, plan, read_whole_shuffle(plan->child()->output(), shuffle));
  }

  PlanPtr inlined(const StagePlan& part) {
    for (const std::shared_ptr<Shuffle>& shuffle : part.shuffles) depend_on(shuffle);
    result_.caches.insert(part.caches.begin(), part.caches.end());
    result_.tallies.insert(part.tallies.begin(), part.tallies.end());
    return part.root;
  }

  void depend_on(const std::shared_ptr<Shuffle>& shuffle) {
    if (!std::ranges::contains(result_.shuffles, shuffle)) result_.shuffles.push_back(shuffle);
  }

  QueryScope& scope_;
  StagePlan result_;
};

}  // namespace

StagePlan lower(QueryScope& scope, const PhysicalPtr& plan) { return Lowering(scope).run(plan); }

StagePlan limit_each_task(QueryScope& scope, const PhysicalPtr& limit) {
  StagePlan input = lower(scope, limit->child());
  const Limit& range = limit_of(limit);
  if (!range.count) return input;
  const std::int64_t count = *range.count + range.offset;
  const auto* top = limit->as<TakeOrdered>();
  if (top == nullptr || ordering_satisfies(limit->child()->ordering, top->keys))
    return input.then(Limit{.count = count, .global = false});
  input = input.then(TopK{top->keys, count});
  input.root = with_subquery_values(scope, input.root);
  return input;
}

PlanPtr limit_merged_rows(QueryScope& scope, const PhysicalPtr& limit, PlanPtr rows) {
  const Limit& range = limit_of(limit);
  const auto* top = limit->as<TakeOrdered>();
  if (top == nullptr) return make_plan(range, {std::move(rows)});
  rows =
      with_subquery_values(scope, make_plan(TopK{top->keys, range.count.value_or(0) + range.offset}, {rows}));
  if (range.offset > 0) rows = make_plan(range, {rows});
  return with_subquery_values(scope, make_plan(Project{top->items}, {rows}));
}

PlanPtr one_partition_of(const Exprs& columns, Batch rows) {
  return make_plan(LocalScan{columns, std::move(rows), 1});
}

PlanPtr with_some_partition(const PlanPtr& plan) {
  return partition_count(plan) > 0 ? plan : one_partition_of(plan->output(), one_batch({}, plan->output()));
}

}  // namespace firedrill
