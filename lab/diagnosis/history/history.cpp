#include "lab/diagnosis/history/history.hpp"

#include <algorithm>

#include "sim/record/baseline.hpp"

namespace firedrill::lab {
namespace {

// What a task's last attempt did.
struct TaskVolume {
  std::int64_t ms = 0;
  std::int64_t setup_ms = 0;
  std::int64_t input_records = 0;
  std::int64_t input_bytes = 0;
  std::int64_t spark_tasks = 0;
  std::int64_t workers = 0;
  std::string source;
};

TaskVolume volume_of(const sim::Record& record, const sim::JobTaskRecord* task) {
  if (task == nullptr || task->attempts.empty()) return {};
  const sim::AttemptRecord& attempt = task->attempts.back();
  TaskVolume volume{.ms = whole_ms(attempt.duration), .setup_ms = whole_ms(attempt.setup)};
  if (attempt.cluster) volume.workers = record.clusters[*attempt.cluster].workers;
  if (attempt.program) volume.source = attempt.program->source;
  for (const sim::StageRecord& stage : attempt.application.stages) {
    volume.spark_tasks += stage.task_count;
    for (const sim::TaskRecord& spark_task : stage.tasks) {
      volume.input_records += spark_task.metrics.input_records;
      volume.input_bytes += spark_task.metrics.input_bytes.count();
    }
  }
  return volume;
}

std::string differences(const TaskVolume& before, const TaskVolume& after) {
  const auto grew = [](std::int64_t from, std::int64_t to) { return to > from + from / 25; };
  std::string text;
  if (grew(before.input_records, after.input_records)) {
    text += fmt::format(" Its input grew from {} ({}) to {} ({}).", counted(before.input_records, "row"),
                        size_text(before.input_bytes), count_text(after.input_records),
                        size_text(after.input_bytes));
  } else if (before.input_records > 0) {
    text += fmt::format(" Its input did not grow: {}.", counted(after.input_records, "row"));
  }
  if (grew(before.spark_tasks, after.spark_tasks))
    text += fmt::format(" It ran {} where it had run {}.", counted(after.spark_tasks, "Spark task"),
                        count_text(before.spark_tasks));
  if (before.source != after.source) text += " Its code changed.";
  if (before.workers != after.workers)
    text += fmt::format(" Its cluster went from {} to {}.", counted(before.workers, "worker"), after.workers);
  if (after.setup_ms - before.setup_ms > (after.ms - before.ms) / 4)
    text += fmt::format(" It waited {} for compute, against {}.", duration_text(after.setup_ms),
                        duration_text(before.setup_ms));
  return text;
}

}  // namespace

Change change_between(const sim::Record& record, const TimedRun& before, const TimedRun& after) {
  const auto last_ms = [](const sim::JobTaskRecord* task) {
    return task == nullptr || task->attempts.empty() ? 0 : whole_ms(task->attempts.back().duration);
  };
  const sim::JobTaskRecord& task =
      *std::ranges::max_element(after.run->tasks, {}, [&](const auto& candidate) {
        return last_ms(&candidate) - last_ms(before.run->find(candidate.task_key));
      });
  Change change{.place = {.run = after.index, .task = task.task_key}};
  if (task.attempts.empty()) return change;
  change.place.attempt = static_cast<int>(task.attempts.size()) - 1;
  const TaskVolume then = volume_of(record, before.run->find(task.task_key));
  const TaskVolume now = volume_of(record, &task);
  if (after.run->tasks.size() > 1) {
    change.text = fmt::format(" Task {} gained most: from {} to {}.", task.task_key, duration_text(then.ms),
                              duration_text(now.ms));
  }
  change.text += differences(then, now);
  return change;
}

std::optional<Suspect> find_slowdown(const JobHistory& history) {
  std::vector<TimedRun> timed;
  for (const int index : history.runs) {
    const sim::RunRecord& run = history.run(index);
    // The time that a retry takes is explained with its failure.
    const bool retried = std::ranges::any_of(run.tasks, [](const sim::JobTaskRecord& task) {
      return std::ranges::any_of(task.attempts, sim::is_failure, &sim::AttemptRecord::result);
    });
    if (run.result == sim::Result::Success && !retried) timed.push_back({index, &run, sim::working_ms(run)});
  }
  if (timed.size() < 3) return std::nullopt;
  return find_sudden_slowdown(*history.record, timed).or_else([&] {
    return find_gradual_slowdown(*history.record, timed);
  });
}

}  // namespace firedrill::lab
