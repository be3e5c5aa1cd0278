#include "engine/execution/plan_stage.hpp"

#include <algorithm>
#include <numeric>

#include "engine/base/limits.hpp"
#include "engine/execution/cache.hpp"
#include "engine/execution/explain/operator_text.hpp"
#include "engine/rows/unsafe_row.hpp"

namespace firedrill {
namespace {

// Below a limit, only the first rows are made.
void limit_generated_rows(const PlanPtr& plan) {
  if (plan->is<Limit>() && plan->as<Limit>()->count) return;
  if (const auto* range = plan->as<Range>())
    limits::check(range->rows(), limits::kRangeRows, "rows of a range that is read to its end");
  std::ranges::for_each(plan->children(), limit_generated_rows);
}

}  // namespace

PlanStage::PlanStage(StagePlan plan, TaskSetting setting, RowConsumer consumer)
    : plan_(std::move(plan)), setting_(std::move(setting)), consumer_(std::move(consumer)) {
  const PlanPtr lowered = plan_.root;
  plan_.root = rewrite_up(plan_.root, [&](const PlanPtr& node) {
    runs_python |= node->is<MapInPython>() || std::ranges::any_of(node->expressions(), has_node<PythonCall>);
    operators.push_back(operator_name(node));
    if (!node->is<CacheScan>()) return node;
    CacheScan scan = *node->as<CacheScan>();
    scan.blocks = plan_.caches.at(scan.cache)->blocks();
    return make_plan(std::move(scan), node->children());
  });
  find_tallies(lowered, plan_.root);
  limit_generated_rows(plan_.root);
  tasks = limits::checked_partitions(partition_count(plan_.root));
  parents = plan_.shuffles;
  rows_.resize(tasks);
  files_.resize(tasks);
  committed_.resize(tasks);
}

void PlanStage::find_tallies(const PlanPtr& lowered, const PlanPtr& rewritten) {
  if (const auto found = plan_.tallies.find(lowered); found != plan_.tallies.end())
    tallies_[rewritten.get()] = found->second;
  for (std::size_t at = 0; at < lowered->children().size(); ++at)
    find_tallies(lowered->child(at), rewritten->child(at));
}

void PlanStage::write_to(Shuffle& shuffle) {
  output = shuffle_ = &shuffle;
  shuffle.outputs.resize(tasks);
}

TaskResult PlanStage::compute(int partition) const {
  RowCounts counts;
  TaskResult result = run_task(plan_.root, partition, setting_, consumer_, &counts);
  if (!result.profile.error) {
    const std::scoped_lock lock(counts_mutex_);
    uncommitted_counts_[partition] = std::move(counts);
  }
  return result;
}

void PlanStage::commit(int partition, TaskResult result) {
  // Reducers may be reading the first attempt's output, and the driver may have taken its rows.
  if (committed_[partition]) invariant_broken("a partition commits once");
  committed_[partition] = true;
  if (shuffle_ != nullptr) shuffle_->outputs[partition] = std::move(result.map_output);
  rows_[partition] = std::move(result.rows);
  files_[partition] = std::move(result.files);
  for (const auto& block : result.blocks) plan_.caches.at(block->id.cache)->store(block);
  const std::scoped_lock lock(counts_mutex_);
  for (const auto& [node, rows] : uncommitted_counts_[partition]) {
    if (const auto found = tallies_.find(node); found != tallies_.end()) found->second->set(partition, rows);
  }
  uncommitted_counts_.erase(partition);
}

std::vector<Batch> PlanStage::take_rows() {
  std::vector<Batch> all;
  for (int partition = 0; partition < tasks; ++partition) all.append_range(take_rows(partition));
  return all;
}

Job whole_job(std::shared_ptr<Stage> stage) {
  std::vector<int> partitions(stage->tasks);
  std::ranges::iota(partitions, 0);
  return {std::move(stage), std::move(partitions)};
}

void run_unless_empty(JobRunner& jobs, Job job) {
  if (!job.partitions.empty()) jobs.run(std::move(job));
}

work::ReceiveRows rows_received(const std::vector<Batch>& batches) {
  work::ReceiveRows received;
  for (const Batch& batch : batches) {
    received.rows += batch.full_size_rows();
    received.bytes += unsafe_row_bytes(batch);
  }
  return received;
}

Batch one_batch(const std::vector<Batch>& batches, const Exprs& columns) {
  return batches.empty() ? Batch::empty(schema_of(columns)) : concat(batches);
}

}  // namespace firedrill
