#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "engine/adaptive/rules.hpp"
#include "engine/execution/row_tally.hpp"
#include "engine/operators/task.hpp"
#include "engine/runtime/runtime.hpp"

namespace firedrill {

class Query;

// Ids that are unique within an application.
struct IdCounters {
  int shuffles = 0;
  std::int64_t broadcasts = 0;
  std::int64_t caches = 0;
};

// What a query shares with its subqueries: the settings at its start, and all work that can be reused.
struct QueryScope {
  QueryScope(Runtime& runtime, IdCounters& counters);
  QueryScope(const QueryScope&) = delete;
  QueryScope& operator=(const QueryScope&) = delete;
  ~QueryScope();

  [[nodiscard]] const Conf& conf() const { return setting.conf; }
  [[nodiscard]] EvalContext eval_context() const {
    return {.query_start_micros = setting.query_start_micros};
  }

  struct NestedQuery {
    int id = 0;
    std::unique_ptr<Query> query;
    std::optional<Column> values;
  };
  NestedQuery& subquery(const PlanPtr& optimized);

  JobRunner& jobs;
  IdCounters& ids;
  TaskSetting setting;
  PlanningContext planning;
  std::map<std::string, std::shared_ptr<StageOutput>> stages;  // By what they compute.
  std::map<JobId, std::shared_ptr<StageOutput>> running;
  std::map<std::string, NestedQuery> subqueries;
  std::map<PhysicalPtr, std::shared_ptr<RowTally>> tallies;  // Only ever looked up.
  std::function<void()> on_plan_change;
  std::string overwritten;  // A path that Spark has emptied by now, to write there.
};

// One optimised plan on its way to a last stage. Without AQE that is a matter of cutting it at its
// exchanges. With AQE the stages run from the leaves up, and the rest is planned again after each.
class Query {
 public:
  enum class Role {
    Action,
    Subquery,
    Cached,  // AQE leaves its last stage's partitions as they are.
  };
  Query(QueryScope& scope, const PlanPtr& optimized, Role role);

  // The last stage. Under AQE, the first call runs all others.
  const PhysicalPtr& final_plan();

  [[nodiscard]] QueryScope& scope() const { return scope_; }
  [[nodiscard]] const PlanPtr& optimized_plan() const { return optimized_; }
  [[nodiscard]] const PhysicalPtr& initial_plan() const { return initial_; }
  [[nodiscard]] const PhysicalPtr& current_plan() const { return current_.physical; }
  [[nodiscard]] bool is_adaptive() const { return adaptive_; }
  [[nodiscard]] bool is_final() const { return final_; }
  [[nodiscard]] int stage_count() const { return stage_count_; }

 private:
  PhysicalPtr as_stage_if_ready(const PhysicalPtr& plan);
  void run_adaptively();

  QueryScope& scope_;
  Role role_;
  PlanPtr optimized_;
  std::optional<Distribution> promised_;
  PhysicalPtr initial_;
  PlanPair current_;
  bool adaptive_ = false;
  bool final_ = false;
  int stage_count_ = 0;
};

}  // namespace firedrill
