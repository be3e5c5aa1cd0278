#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "engine/execution/row_tally.hpp"
#include "engine/operators/task.hpp"
#include "engine/runtime/runtime.hpp"

namespace firedrill {

class CacheEntry;

// What operators can run, and what it reads.
struct StagePlan {
  PlanPtr root;
  std::vector<std::shared_ptr<Shuffle>> shuffles;
  std::map<std::int64_t, std::shared_ptr<CacheEntry>> caches;
  std::map<PlanPtr, std::shared_ptr<RowTally>> tallies;  // Of the nodes that the query's plan shows.

  template <class Node>
  [[nodiscard]] StagePlan then(Node node) const {
    return {make_plan(std::move(node), {root}), shuffles, caches, tallies};
  }
};

// Keeps what its tasks commit.
class PlanStage final : public Stage {
 public:
  PlanStage(StagePlan plan, TaskSetting setting, RowConsumer consumer = {});

  [[nodiscard]] const PlanPtr& root() const { return plan_.root; }
  void write_to(Shuffle& shuffle);  // Makes it that shuffle's map stage.

  [[nodiscard]] TaskResult compute(int partition) const override;
  void commit(int partition, TaskResult result) override;

  std::vector<Batch> take_rows(int partition) { return std::move(rows_[partition]); }
  std::vector<Batch> take_rows();  // Of all partitions, in order.
  [[nodiscard]] const std::vector<std::shared_ptr<const WrittenFiles>>& files() const { return files_; }

 private:
  void find_tallies(const PlanPtr& lowered, const PlanPtr& rewritten);

  StagePlan plan_;
  TaskSetting setting_;
  RowConsumer consumer_;
  Shuffle* shuffle_ = nullptr;
  std::vector<bool> committed_;
  std::vector<std::vector<Batch>> rows_;
  std::vector<std::shared_ptr<const WrittenFiles>> files_;
  std::map<const Plan*, std::shared_ptr<RowTally>> tallies_;
  // A partition counts the same each time that it is computed. The tallies hear of it when it commits.
  mutable std::mutex counts_mutex_;
  mutable std::map<int, RowCounts> uncommitted_counts_;
};

Job whole_job(std::shared_ptr<Stage> stage);
void run_unless_empty(JobRunner& jobs, Job job);
work::ReceiveRows rows_received(const std::vector<Batch>& batches);
Batch one_batch(const std::vector<Batch>& batches, const Exprs& columns);

}  // namespace firedrill
