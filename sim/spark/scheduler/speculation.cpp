#include <algorithm>

#include "sim/spark/scheduler/task_scheduler.hpp"

// A copy of a straggler on another host cures a slow node. It cannot cure skew: the copy has the same rows.
namespace firedrill::sim {
namespace {

constexpr double kInefficientRate = 0.75;  // spark.speculation.efficiency.processRateMultiplier
constexpr double kLongRunFactor = 2;       // spark.speculation.efficiency.longRunTaskFactor

}  // namespace

// Past the limit, a task that gets through rows as fast as the others is given as long again.
Instant TaskScheduler::straggles_from(const Launched& launched, Duration limit) const {
  const TaskRecord& task = launched.task->record;
  const auto records = static_cast<double>(task.metrics.input_records + task.metrics.shuffle_read_records);
  const double rate = kInefficientRate * launched.set->records_per_nanosecond();
  const Duration efficient_for = rate > 0 ? from_nanoseconds(records / rate) : Duration{};
  return later(task.start,
               std::clamp(efficient_for, limit, std::max(limit, stretched(limit, kLongRunFactor))));
}

// Runs after every offer, and on a timer for the moment when the next task will be overdue.
void TaskScheduler::speculate() {
  const SparkSettings::Speculation rules =
      environment_.settings.speculation.value_or(SparkSettings::Speculation{});
  const Instant now = environment_.loop.now();
  std::optional<Instant> next_check;
  for (const std::shared_ptr<TaskSet>& set : open_sets_) {
    const int quorum = std::max(1, static_cast<int>(rules.quantile * set->size()));
    if (set->size() == 1 || set->successes() < quorum || set->pending() > 0) continue;
    const Duration limit = std::max(stretched(set->median_duration(), rules.multiplier), rules.least_runtime);

    for (const auto& [id, launched] : running_) {
      const TaskRecord& original = launched.task->record;
      if (launched.set != set || (*set)[original.index].speculated) continue;
      if (const Instant overdue = straggles_from(launched, limit); overdue > now) {
        next_check = std::min(next_check.value_or(overdue), overdue);
        continue;
      }
      const std::vector<Executor*> offers = shuffled_offers();
      const Node& host = launched.task->executor.node;
      const auto elsewhere =
          std::ranges::find_if(offers, [&](const Executor* other) { return &other->node != &host; });
      if (elsewhere == offers.end()) continue;
      (*set)[original.index].speculated = true;
      launch(set, original.index, **elsewhere,
             environment_.lookahead.take(*set->stage(), original.partition));
    }
  }
  if (next_check)
    next_speculation_ = environment_.loop.at(later(*next_check, rules.interval), [this] { offer(); });
}

}  // namespace firedrill::sim
