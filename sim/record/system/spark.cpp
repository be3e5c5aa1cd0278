// system.spark: the stages and tasks that the Spark UI shows, of every task run that has ended.
#include <fmt/format.h>

#include "sim/record/summary.hpp"
#include "sim/record/system/rows.hpp"

namespace firedrill::sim {
namespace {

// `keys` are the columns that both tables begin with.
void for_each_stage(const Record& record,
                    const std::function<void(std::vector<Cell> keys, const StageRecord&)>& visit) {
  for (const RunRecord& run : record.runs) {
    for (const JobTaskRecord& task : run.tasks) {
      for (const AttemptRecord& attempt : task.attempts) {
        for (const StageRecord& stage : attempt.application.stages) {
          visit({Cell::id(run.job_id), run.job, Cell::id(run.id), Cell::id(attempt.id), task.task_key,
                 stage.id, stage.attempt},
                stage);
        }
      }
    }
  }
}

void fill_stages(SystemRows& rows) {
  for_each_stage(rows.record, [&](std::vector<Cell> row, const StageRecord& stage) {
    row.insert(row.end(), {stage.job, stage.name, stage.operators, stage.task_count, stage.start,
                           stage.failure, whole_ms(stage.duration)});
    for (const Metric& metric : task_metrics()) {
      if (metric.name != "duration_ms") row.emplace_back(summarize(stage, metric).total);
    }
    rows.add(row);
  });
}

void fill_tasks(SystemRows& rows) {
  for_each_stage(rows.record, [&](const std::vector<Cell>& keys, const StageRecord& stage) {
    for (const TaskRecord& task : stage.tasks) {
      std::vector<Cell> row = keys;
      row.insert(row.end(), {task.index, task.attempt, task.executor, result_name(task), task.speculative,
                             task.start, task.failure.transform(failure_text), whole_ms(task.duration)});
      for (const Metric& metric : task_metrics()) {
        if (metric.name != "duration_ms") row.emplace_back(metric.of(task));
      }
      rows.add(row);
    }
  });
}

}  // namespace

std::vector<SystemTable> spark_tables() {
  const std::string keys =
      "job_id string, job string, job_run_id string, task_run_id string, task_key string, stage_id bigint, "
      "stage_attempt bigint, ";
  std::string measures = "start_time timestamp, failure string, duration_ms bigint";
  for (const Metric& metric : task_metrics()) {
    if (metric.name != "duration_ms") measures += fmt::format(", {} bigint", metric.name);
  }
  return {
      {"spark", "stages",
       keys + "spark_job_id bigint, name string, operators array<string>, num_tasks bigint, " + measures,
       fill_stages},
      {"spark", "tasks",
       keys + "index bigint, attempt bigint, executor bigint, result string, speculative boolean, " +
           measures,
       fill_tasks},
  };
}

}  // namespace firedrill::sim
