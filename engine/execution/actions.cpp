#include "engine/execution/actions.hpp"

#include <algorithm>
#include <cmath>

#include "engine/execution/lowering.hpp"
#include "engine/io/write/commit.hpp"

namespace firedrill {
namespace {

std::shared_ptr<PlanStage> run_all_tasks(QueryScope& scope, StagePlan plan) {
  auto stage = std::make_shared<PlanStage>(std::move(plan), scope.setting);
  run_unless_empty(scope.jobs, whole_job(stage));
  return stage;
}

Batch receive(QueryScope& scope, const std::vector<Batch>& batches, const Exprs& columns) {
  scope.jobs.spend(rows_received(batches));
  return one_batch(batches, columns);
}

Batch collect_all(QueryScope& scope, const StagePlan& plan) {
  return receive(scope, run_all_tasks(scope, plan)->take_rows(), plan.root->output());
}

std::int64_t partitions_to_try(std::int64_t scanned, std::int64_t found, std::int64_t wanted,
                               const Conf& conf) {
  if (scanned == 0) return conf.integer("spark.sql.limit.initialNumPartitions");
  const std::int64_t most =
      scanned * std::max<std::int64_t>(conf.integer("spark.sql.limit.scaleUpFactor"), 2);
  if (found == 0) return most;
  const double likely =
      1.5 * static_cast<double>(wanted - found) * static_cast<double>(scanned) / static_cast<double>(found);
  return static_cast<std::int64_t>(std::min(std::ceil(likely), static_cast<double>(most)));
}

// Jobs over more and more partitions, until they have given enough rows.
Batch collect_first(QueryScope& scope, const StagePlan& plan, std::int64_t wanted) {
  const int partitions = partition_count(plan.root);
  std::vector<Batch> batches;
  std::int64_t found = 0;
  for (int scanned = 0; scanned < partitions && found < wanted;) {
    const auto stage = std::make_shared<PlanStage>(plan, scope.setting);
    Job job{stage};
    const std::int64_t end =
        std::min<std::int64_t>(partitions, scanned + partitions_to_try(scanned, found, wanted, scope.conf()));
    while (scanned < end) job.partitions.push_back(scanned++);
    scope.jobs.run(std::move(job));
    for (Batch& batch : stage->take_rows()) {
      if (found < wanted) batches.push_back(batch.slice(0, std::min(batch.rows, wanted - found)));
      found += batch.rows;
    }
  }
  return receive(scope, batches, plan.root->output());
}

Batch collect_limited(QueryScope& scope, const PhysicalPtr& plan) {
  const StagePlan first_rows = limit_each_task(scope, plan);
  const auto* take = plan->as<CollectLimit>();
  Batch rows = take != nullptr && take->limit.count
                   ? collect_first(scope, first_rows, *take->limit.count + take->limit.offset)
                   : collect_all(scope, first_rows);
  const PlanPtr merge =
      limit_merged_rows(scope, plan, one_partition_of(plan->child()->output(), std::move(rows)));
  const TaskResult merged = run_task(merge, 0, scope.setting);
  if (merged.profile.error) throw SparkError(*merged.profile.error);
  return one_batch(merged.rows, plan->output());
}

bool is_collected_on_driver(const PhysicalPtr& plan) {
  return plan->is<LocalScan>() || plan->is<CollectLimit>() || plan->is<TakeOrdered>();
}

}  // namespace

Batch collect_rows(Query& query) {
  const PhysicalPtr& plan = query.final_plan();
  if (const auto* local = plan->as<LocalScan>()) return local->rows;
  if (is_collected_on_driver(plan)) return collect_limited(query.scope(), plan);
  return collect_all(query.scope(), lower(query.scope(), plan));
}

Batch take_rows(Query& query, std::int64_t count) {
  const PhysicalPtr& plan = query.final_plan();
  if (is_collected_on_driver(plan)) return collect_rows(query);
  return take_rows(query.scope(), lower(query.scope(), plan), count);
}

Batch take_rows(QueryScope& scope, const StagePlan& plan, std::int64_t count) {
  return collect_first(scope, plan.then(Limit{.count = count, .global = false}), count);
}

std::vector<Batch> collect_each_partition(Query& query) {
  const PhysicalPtr& plan = query.final_plan();
  const auto stage = run_all_tasks(query.scope(), lower(query.scope(), plan));
  std::vector<Batch> partitions;
  for (int task = 0; task < stage->tasks; ++task)
    partitions.push_back(one_batch(stage->take_rows(task), plan->output()));
  query.scope().jobs.spend(rows_received(partitions));
  return partitions;
}

void write_rows(Query& query, WriteJob& job) {
  const PhysicalPtr& plan = query.final_plan();
  if (replaced_by(job) == Replace::Everything) query.scope().overwritten = job.path;
  job.commit(run_all_tasks(query.scope(), lower(query.scope(), plan))->files());
}

}  // namespace firedrill
