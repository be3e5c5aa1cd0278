// The slow tasks read no more than the others, and they share an executor.
#include <algorithm>
#include <map>

#include "lab/diagnosis/stages/stage_view.hpp"

namespace firedrill::lab {
namespace {

struct ExecutorPace {
  std::vector<std::int64_t> ms;
  std::vector<std::int64_t> bytes;
  std::int64_t gc_ms = 0;
  std::int64_t total_ms = 0;
};

// Of tasks with an ordinary amount to read. One that was killed, as when a speculative copy overtook it,
// took at least as long as it ran.
std::map<int, ExecutorPace> paces_of(const StageView& view) {
  std::map<int, ExecutorPace> paces;
  const auto add = [&](const sim::TaskRecord& task, std::int64_t bytes) {
    ExecutorPace& pace = paces[task.executor];
    pace.ms.push_back(whole_ms(task.duration));
    pace.bytes.push_back(bytes);
    pace.gc_ms += whole_ms(task.metrics.gc_time);
    pace.total_ms += whole_ms(task.duration);
  };
  std::map<int, const TaskView*> ordinary;
  for (const TaskView& task : view.tasks) {
    if (!task.finished || view.is_oversized(task) || 3 * task.bytes < view.median.bytes) continue;
    ordinary[task.record->index] = &task;
    add(*task.record, task.bytes);
  }
  for (const sim::TaskRecord& task : view.stage->tasks) {
    const bool overtaken =
        task.failure && task.failure->kind == sim::TaskFailure::Kind::Killed && !task.speculative;
    if (overtaken && ordinary.contains(task.index)) add(task, ordinary[task.index]->bytes);
  }
  for (const TaskView& task : view.tasks) {  // A node so slow that none of its tasks has ended.
    const auto known = paces.find(task.record->executor);
    const bool none_ended = known == paces.end() || known->second.bytes.front() < 0;
    if (!task.finished && none_ended && !view.is_oversized(task)) add(*task.record, -1);
  }
  return paces;
}

std::optional<Suspect> slow_node_in_stage(const StageView& view) {
  constexpr std::int64_t kLeastLagMs = 3000;
  const std::map<int, ExecutorPace> paces = paces_of(view);
  if (paces.size() < 2) return std::nullopt;
  const auto& [executor, pace] =
      *std::ranges::max_element(paces, {}, [](const auto& entry) { return median_of(entry.second.ms); });
  ExecutorPace others;
  for (const auto& [id, other] : paces) {
    if (id == executor || other.bytes.front() < 0) continue;
    others.ms.append_range(other.ms);
    others.bytes.append_range(other.bytes);
  }
  const std::int64_t usual_ms = median_of(others.ms);
  const std::int64_t slow_ms = median_of(pace.ms);
  const std::int64_t bytes = median_of(pace.bytes);
  const std::int64_t usual_bytes = median_of(others.bytes);
  // One slow task may be chance, and a new executor's first tasks pay for warming up.
  const bool is_slow = 2 * slow_ms > (pace.ms.size() == 1 ? 12 : 5) * usual_ms &&
                       slow_ms - usual_ms > kLeastLagMs && 2 * std::ranges::min(pace.ms) > 3 * usual_ms;
  if (others.ms.size() < 2 || !is_slow || 2 * bytes > 3 * usual_bytes) return std::nullopt;

  Finding finding{
      .cause = "slow_node",
      .title = fmt::format("Executor {} is slow, whatever data it is given", executor),
      .evidence =
          fmt::format("In stage {} its {} took a median of {}, {} the {} of tasks on other executors.",
                      view.stage->id, counted(std::ssize(pace.ms), "task"), duration_text(slow_ms),
                      times_text(slow_ms, usual_ms), duration_text(usual_ms)),
      .fixes =
          {"Set spark.speculation = true, so that its late tasks are tried on another executor.",
           "Replace the node: restart the cluster, or run the job on a cluster of its own.",
           "If it comes back, look at the node's CPU, disk and neighbours, and try another instance type."},
      .false_fixes = {"Salting, repartitioning or adaptive execution: the data is already even."},
      .place = view.place,
  };
  if (bytes >= 0)
    finding.evidence += fmt::format(" They read {} each against {}, so this is not skew.", size_text(bytes),
                                    size_text(usual_bytes));
  if (5 * pace.gc_ms > pace.total_ms)
    finding.evidence +=
        fmt::format(" Garbage collection took {} of their time.", percent_text(pace.gc_ms, pace.total_ms));
  return Suspect{std::move(finding), Urgency::CostsTime, slow_ms - usual_ms};
}

}  // namespace

std::optional<Suspect> find_slow_node(Stages stages) { return worst_stage(stages, slow_node_in_stage); }

}  // namespace firedrill::lab
