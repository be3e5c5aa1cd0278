#include "engine/execution/query_runner.hpp"

#include <algorithm>
#include <deque>

#include "engine/execution/actions.hpp"
#include "engine/execution/cache.hpp"
#include "engine/execution/explain/explain.hpp"
#include "engine/execution/lowering.hpp"
#include "engine/execution/stage_jobs.hpp"
#include "engine/optimizer/optimizer.hpp"
#include "engine/plan/size_limit.hpp"

namespace firedrill {
namespace {

// An analysed plan from its optimisation on.
class Execution {
 public:
  Execution(Runtime& runtime, IdCounters& ids, const PlanPtr& plan, const std::shared_ptr<WriteJob>& write)
      : scope_(runtime, ids),
        query_(scope_, under_write(optimize(plan, scope_.conf(), scope_.eval_context()), write),
               Query::Role::Action) {}

  [[nodiscard]] const Query& query() const { return query_; }

  // Runs an action as one query of the record.
  void run(const std::function<void(Query&)>& action) {
    JobRunner& jobs = scope_.jobs;
    jobs.begin_query(describe(query_));
    scope_.on_plan_change = [&] { jobs.update_query(describe(query_)); };
    try {
      jobs.spend(work::PlanQuery{
          std::ssize(find_nodes(query_.initial_plan(), [](const PhysicalPlan&) { return true; }))});
      action(query_);
    } catch (const SparkError& error) {
      cancel_stages(scope_);
      jobs.update_query(describe(query_));
      jobs.end_query(error);
      throw;
    }
    jobs.update_query(describe(query_));  // With the rows that were counted.
    jobs.end_query(std::nullopt);
  }

 private:
  static PlanPtr under_write(const PlanPtr& plan, const std::shared_ptr<WriteJob>& write) {
    return write ? make_plan(WriteFiles{write}, {plan}) : plan;
  }

  QueryScope scope_;
  Query query_;
};

}  // namespace

struct QueryRunner::State {
  // As in Spark, a DataFrame that is collected again keeps its plan and skips its shuffles. Their rows take
  // host memory, so only the last few are kept.
  static constexpr std::size_t kRemembered = 4;
  struct Remembered {
    std::weak_ptr<const Plan> plan;
    std::shared_ptr<Execution> execution;
  };

  explicit State(Runtime& given) : runtime(given), caches(given, ids) {}

  std::shared_ptr<Execution> start(const PlanPtr& plan, const std::shared_ptr<WriteJob>& write = nullptr) {
    limit_plan_size_with_subqueries(plan);
    std::erase_if(remembered, [](const Remembered& entry) { return entry.plan.expired(); });
    return std::make_shared<Execution>(runtime, ids, caches.with_cached_data(plan), write);
  }

  [[nodiscard]] std::shared_ptr<Execution> recall(const PlanPtr& plan) const {
    const auto found =
        std::ranges::find(remembered, plan, [](const Remembered& entry) { return entry.plan.lock(); });
    return found == remembered.end() ? nullptr : found->execution;
  }

  void run(const PlanPtr& plan, const std::function<void(Query&)>& action) {
    if (const auto earlier = recall(plan)) return earlier->run(action);
    const auto execution = start(plan);
    execution->run(action);
    if (remembered.size() == kRemembered) remembered.pop_front();
    remembered.push_back({plan, execution});
  }

  CacheManager& changing_caches() {
    remembered.clear();
    return caches;
  }

  Runtime& runtime;
  IdCounters ids;
  CacheManager caches;
  std::deque<Remembered> remembered;
};

QueryRunner::QueryRunner(Runtime& runtime) : state_(std::make_unique<State>(runtime)) {}
QueryRunner::~QueryRunner() = default;

Batch QueryRunner::collect(const PlanPtr& plan) {
  Batch rows;
  state_->run(plan, [&](Query& query) { rows = collect_rows(query); });
  return rows;
}

std::vector<Batch> QueryRunner::collect_partitions(const PlanPtr& plan) {
  std::vector<Batch> partitions;
  state_->run(plan, [&](Query& query) { partitions = collect_each_partition(query); });
  return partitions;
}

int QueryRunner::partition_count(const PlanPtr& plan) {
  int count = 0;
  state_->run(plan, [&](Query& query) {
    count = firedrill::partition_count(lower(query.scope(), query.final_plan()).root);
  });
  return count;
}

void QueryRunner::write(const PlanPtr& plan, const std::shared_ptr<WriteJob>& job) {
  state_->start(plan, job)->run([&](Query& query) { write_rows(query, *job); });
}

std::string QueryRunner::explain(const PlanPtr& plan, ExplainMode mode) {
  const auto earlier = state_->recall(plan);
  return explain_text(plan, (earlier ? earlier : state_->start(plan))->query(), mode);
}

void QueryRunner::cache(const PlanPtr& plan, StorageLevel level) {
  state_->changing_caches().add(plan, level);
}

void QueryRunner::uncache(const PlanPtr& plan) { state_->changing_caches().remove(plan); }

void QueryRunner::uncache_if(const std::function<bool(const PlanPtr&)>& test) {
  state_->changing_caches().remove_if(test);
}

void QueryRunner::recache(const PlanRewrite& reread) { state_->changing_caches().refresh(reread); }

std::optional<StorageLevel> QueryRunner::storage_level(const PlanPtr& plan) const {
  const auto entry = state_->caches.find(plan);
  return entry ? std::optional(entry->level()) : std::nullopt;
}

}  // namespace firedrill
