#include "sim/platform/jobs/job_spec.hpp"
#include "sim/scenario/format/format.hpp"

namespace firedrill::sim::forms {
namespace {

const Form kDependency{.what = "a dependency",
                       .example = "{task_key: extract}",
                       .keys = {
                           {"task_key", kText, "A task of the same job.", kRequired},
                           {"outcome", kFlag, "The branch of a condition_task that this task is on."},
                       }};

const Form kNotebookTask{
    .what = "notebook_task",
    .example = "{notebook_path: load.py}",
    .keys = {
        {"notebook_path", kText, "An .ipynb file, or a .py or .sql file in Databricks' source format."},
        {"base_parameters", map_of(kText), "Values for its widgets."},
        idle_key("source"),
        idle_key("warehouse_id"),
    }};

const Form kPythonTask{.what = "spark_python_task",
                       .example = "{python_file: load.py}",
                       .keys = {
                           {"python_file", kText, "The script."},
                           {"parameters", list_of(kText), "Its sys.argv."},
                           idle_key("source"),
                       }};

const Form kWheelTask{.what = "python_wheel_task",
                      .keys = {
                          {"parameters", list_of(kText), "The sys.argv of its stand-in."},
                          {"named_parameters", map_of(kText), "Added to sys.argv as --NAME=VALUE."},
                          idle_key("package_name"),
                          idle_key("entry_point"),
                      }};

const Form kSqlFile{.what = "a SQL file",
                    .example = "{path: report.sql}",
                    .keys = {{"path", kText, "The file of statements."}, idle_key("source")}};

const Form kSqlTask{.what = "sql_task",
                    .keys = {
                        {"file", kSqlFile, "What it runs."},
                        {"parameters", map_of(kText), "Values for :name."},
                        idle_key("warehouse_id"),
                        idle_key("query"),
                        idle_key("alert"),
                        idle_key("dashboard"),
                    }};

const Form kConditionTask{
    .what = "condition_task",
    .keys = {
        {"op", kComparison, "EQUAL_TO and NOT_EQUAL compare text, and the others numbers."},
        {"left", kText, "It may hold {{references}}."},
        {"right", kText, "It may hold {{references}}."},
    }};

// Unlike those of a job, it is merged as a map, so a variant may leave its task_key out.
const Form kLoopTask{
    .what = "the task of a loop", .also = {&kTaskKeys}, .keys = {{"task_key", kText, "Its name."}}};

const Form kForEachTask{.what = "for_each_task",
                        .keys = {
                            {"inputs", unnamed({.scalar = yaml::Scalar::Text, .items = &kAnything}),
                             "A list, a JSON array, or a {{reference}} to one."},
                            {"concurrency", kInteger, "How many iterations run at a time. Default 1."},
                            {"task", kLoopTask, "Runs for each input, which it gets as {{input}}."},
                        }};

const Form kRunJobTask{.what = "run_job_task",
                       .keys = {
                           {"job_id", kText, "The job's key, or ${resources.jobs.KEY.id}."},
                           {"job_parameters", map_of(kText), "Values for that job's parameters."},
                       }};

yaml::Key stood_in_for(std::string_view kind) {
  return {kind, kAnything, "Cannot be run here: add 'takes' or 'program', or give it a stand-in.", kKind};
}

const yaml::Key kTaskProgram{"program", kProgram, "Python text, {file: PATH} or {sql: TEXT}."};
const yaml::Key kTaskTakes{"takes", kDuration,
                           "Work outside Spark, such as 90m. Beside a program, it is added after it."};

}  // namespace

const Form kComparison = among(
    {"EQUAL_TO", "NOT_EQUAL", "GREATER_THAN", "GREATER_THAN_OR_EQUAL", "LESS_THAN", "LESS_THAN_OR_EQUAL"});
const Form kRunIf = among({kRunIfNames.begin(), kRunIfNames.end()});

const Form kProgram{.what = "the program",
                    .scalar = yaml::Scalar::Text,
                    .keys = {
                        {"file", kText, "A .py, .sql or .ipynb file.", kKind},
                        {"sql", kText, "SQL statements.", kKind},
                    }};

const Form kStandIn{.what = "a stand-in", .example = "{takes: 5m}", .keys = {kTaskTakes, kTaskProgram}};

const Form kTaskKeys{
    .also = {&kWatch},
    .keys = {
        kTaskProgram,
        kTaskTakes,
        {"depends_on", list_of(kDependency), "The tasks that must end first, as [{task_key: NAME}]."},
        {"run_if", kRunIf, "How they must have ended. Default ALL_SUCCESS."},
        {"notebook_task", kNotebookTask, "Runs a notebook.", kKind},
        {"spark_python_task", kPythonTask, "Runs a Python file.", kKind},
        {"sql_task", kSqlTask, "Runs a SQL file on the scenario's cluster.", kKind},
        {"condition_task", kConditionTask, "Compares two values, to choose a branch.", kKind},
        {"for_each_task", kForEachTask, "Runs a task for each of some inputs.", kKind},
        {"run_job_task", kRunJobTask, "Runs another job, and waits for it.", kKind},
        {"python_wheel_task", kWheelTask,
         "Cannot be run here: add 'takes' or 'program', or give it a stand-in.", kKind},
        stood_in_for("pipeline_task"),
        stood_in_for("spark_jar_task"),
        stood_in_for("spark_submit_task"),
        stood_in_for("dbt_task"),
        stood_in_for("dbt_cloud_task"),
        stood_in_for("dbt_platform_task"),
        stood_in_for("dashboard_task"),
        stood_in_for("alert_task"),
        stood_in_for("power_bi_task"),
        stood_in_for("clean_rooms_notebook_task"),
        stood_in_for("gen_ai_compute_task"),
        {"job_cluster_key", kText, "Runs it on one of the job's job_clusters."},
        {"new_cluster", kCluster, "Runs it on a cluster of its own."},
        {"existing_cluster_id", kText, "Runs it on one of 'clusters', or on 'default'."},
        {"environment_key", kText, "Runs it on one of the job's environments."},
        {"libraries", list_of(kLibrary), "Installed before it starts."},
        {"max_retries", kInteger, "Extra attempts. -1 means no end. Default 0."},
        {"min_retry_interval_millis", kInteger, "From the failed attempt's start to the next one's."},
        {"retry_on_timeout", kFlag, "Whether an attempt that timed out is retried."},
        {"disabled", kFlag, "It ends DISABLED without running."},
        idle_key("description"),
        idle_key("disable_auto_optimization"),
    }};

const Form kTask{.what = "a task",
                 .example = "{task_key: load, takes: 5m}",
                 .also = {&kTaskKeys},
                 .keys = {{"task_key", kText, "Its name: letters, digits, _ or -.", kRequired}},
                 .guesses = {{"name", "task_key"},
                             {"id", "task_key"},
                             {"duration", "takes"},
                             {"needs", "depends_on"},
                             {"after", "depends_on"}}};

}  // namespace firedrill::sim::forms
