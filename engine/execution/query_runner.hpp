#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/io/write_job.hpp"
#include "engine/plan/plan.hpp"
#include "engine/runtime/runtime.hpp"

namespace firedrill {

struct StorageLevel {
  bool use_disk = true;
  bool use_memory = true;
  bool use_off_heap = false;
  bool deserialized = true;
  int replication = 1;
};

enum class ExplainMode { Simple, Extended, Formatted, Cost };

// Takes analysed plans through the optimizer and the planner, and runs them stage by stage.
class QueryRunner {
 public:
  explicit QueryRunner(Runtime& runtime);
  ~QueryRunner();

  // A Limit at the root runs as Spark's take() does.
  Batch collect(const PlanPtr& plan);
  std::vector<Batch> collect_partitions(const PlanPtr& plan);  // One for each, empty ones too.
  int partition_count(const PlanPtr& plan);                    // Under AQE this runs the shuffles.
  void write(const PlanPtr& plan, const std::shared_ptr<WriteJob>& job);
  // After collect() of the same plan, it shows the final adaptive plan.
  std::string explain(const PlanPtr& plan, ExplainMode mode);

  // Lazily. Any later plan that holds an equal one reads the cache.
  void cache(const PlanPtr& plan, StorageLevel level);
  void uncache(const PlanPtr& plan);
  void uncache_if(const std::function<bool(const PlanPtr&)>& test);
  // Keeps the entries but drops their blocks, and replaces each plan by `reread(plan)`, if that is another.
  void recache(const PlanRewrite& reread);
  [[nodiscard]] std::optional<StorageLevel> storage_level(const PlanPtr& plan) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace firedrill
