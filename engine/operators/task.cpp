#include "engine/operators/task.hpp"

#include <new>

#include "engine/operators/operators.hpp"
#include "engine/rows/compression.hpp"
#include "engine/rows/full_size.hpp"

namespace firedrill {
namespace {

class CountedOperator final : public Operator {
 public:
  CountedOperator(OperatorPtr inner, std::int64_t& rows) : inner_(std::move(inner)), rows_(rows) {}

  std::optional<Batch> next() override { return tallied(inner_->next()); }
  std::optional<Batch> rest() override { return tallied(inner_->rest()); }
  void stop_after(std::int64_t rows) override { inner_->stop_after(rows); }
  void leave_out(const Unread& columns) override { inner_->leave_out(columns); }

 private:
  std::optional<Batch> tallied(std::optional<Batch> batch) {
    if (batch) rows_ += std::min(batch->full_size_rows(), INT64_MAX - rows_);
    return batch;
  }

  OperatorPtr inner_;
  std::int64_t& rows_;
};

template <class... Nodes>
OperatorPtr open_one_of(const PlanPtr& plan, const TaskScope& scope) {
  OperatorPtr opened;
  ((plan->is<Nodes>() ? void(opened = open_node(*plan->as<Nodes>(), plan, scope)) : void()), ...);
  if (!opened) invariant_broken("an operator for " + std::string(plan->name()));
  return std::make_unique<CountedOperator>(std::move(opened), scope.task().rows_out[plan.get()]);
}

void send_result(const std::vector<Batch>& batches, const TaskScope& scope) {
  if (batches.empty()) return;
  std::int64_t rows = 0;
  Bytes bytes;
  for (const Batch& batch : batches) {
    rows = capped(Int128{rows} + batch.full_size_rows());
    bytes = Bytes{capped((bytes + unsafe_row_bytes(batch)).count())};
  }
  scope.profile().compute(work::Operation::Serialize, rows, bytes);
  scope.log(work::SendResult{estimate_compressed(batches.front(), rows, bytes)});
}

void run_root(const PlanPtr& plan, const TaskScope& scope, const RowConsumer& consumer) {
  TaskResult& result = scope.task().result;
  if (const auto* shuffle = plan->as<ShuffleWrite>()) {
    result.map_output = write_shuffle(*shuffle, plan, scope);
  } else if (const auto* write = plan->as<WriteFiles>()) {
    // A write of no partitions still has one task.
    const int end = std::min(scope.partition() + 1, partition_count(plan->child()));
    const OperatorPtr rows = open_partitions(plan->child(), scope.partition(), end, scope);
    result.files = write->job->write_task(scope.partition(), *rows, result.profile);
  } else {
    const OperatorPtr rows = open_operator(plan, scope);
    if (consumer) {
      result.rows = consumer(*rows, scope.partition());
    } else {
      while (std::optional<Batch> batch = rows->next()) result.rows.push_back(std::move(*batch));
    }
    send_result(result.rows, scope);
  }
}

}  // namespace

OperatorPtr open_operator(const PlanPtr& plan, const TaskScope& scope) {
  return open_one_of<Project, Filter, ShuffleRead, FileScan, GroupRows, Sort, JoinRows, Range, LocalScan,
                     ExistingRows, CacheScan, Limit, TopK, Sample, Expand, Generate, UnionRows, Coalesce,
                     Window, WindowGroupLimit, EvalPython, MapInPython>(plan, scope);
}

int partition_count(const PlanPtr& plan) {
  if (const auto* range = plan->as<Range>()) return range->rows() == 0 ? 0 : range->slices.value_or(1);
  if (const auto* local = plan->as<LocalScan>()) return local->slices;
  if (const auto* existing = plan->as<ExistingRows>()) return static_cast<int>(existing->partitions->size());
  if (const auto* scan = plan->as<FileScan>()) return static_cast<int>(scan->tasks->size());
  if (const auto* read = plan->as<ShuffleRead>()) return static_cast<int>(read->slices.size());
  if (const auto* cache = plan->as<CacheScan>()) return static_cast<int>(cache->blocks.size());
  if (const auto* join = plan->as<JoinRows>()) return join_partition_count(*join, plan);
  if (const auto* all = plan->as<UnionRows>()) {
    int count = 0;
    for (const PlanPtr& child : plan->children()) {
      count = all->aligned ? std::max(count, partition_count(child)) : count + partition_count(child);
    }
    return count;
  }
  if (plan->is<BroadcastRead>()) return 1;
  const int count = partition_count(plan->child());
  if (const auto* coalesce = plan->as<Coalesce>()) {
    return coalesce->partitions == 1 ? 1 : std::min(count, coalesce->partitions);
  }
  return plan->is<WriteFiles>() ? std::max(count, 1) : count;
}

TaskResult run_task(const PlanPtr& plan, int partition, const TaskSetting& setting,
                    const RowConsumer& consumer, RowCounts* counts) {
  RunningTask task{setting};
  WorkProfile& profile = task.result.profile;
  try {
    run_root(plan, TaskScope(task, partition), consumer);
  } catch (const SparkError& error) {
    profile.error = error;
  } catch (const std::bad_alloc&) {
    profile.error =
        SparkError(ErrorClass::NotSupported, "NOT_SUPPORTED",
                   "firedrill ran out of this computer's memory. Use fewer rows, or a larger scale.");
  }
  if (profile.error) task.result.rows.clear();
  // Spark folds a task's shuffle reads into its metrics only when one of them reaches its end.
  for (work::Step& step : profile.steps) {
    if (auto* fetch = std::get_if<work::FetchShuffle>(&step)) fetch->reported = task.drained_a_shuffle;
  }
  if (counts != nullptr) *counts = std::move(task.rows_out);
  return std::move(task.result);
}

}  // namespace firedrill
