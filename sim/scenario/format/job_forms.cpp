#include "sim/scenario/format/format.hpp"

namespace firedrill::sim::forms {
namespace {

const Form kHealthRule{.what = "a health rule",
                       .keys = {
                           {"metric", kHealthMetric, "What is watched.", kRequired},
                           {"op", unnamed(among({"GREATER_THAN"})), "How it is compared.", kRequired},
                           {"value", kInteger, "The limit.", kRequired},
                       }};

const Form kHealth{.what = "health",
                   .keys = {{"rules", list_of(kHealthRule), "At most one for each metric."}}};

const Form kWebhook{.what = "a webhook", .keys = {{"id", kText, "Its name in the record.", kRequired}}};

std::vector<yaml::Key> notified_events(const Form& destination) {
  const Form& destinations = list_of(destination);
  return {
      {"on_start", destinations, "Told when it starts.", kKind},
      {"on_success", destinations, "Told when it succeeds.", kKind},
      {"on_failure", destinations, "Told when it fails.", kKind},
      {"on_duration_warning_threshold_exceeded", destinations, "Told past RUN_DURATION_SECONDS.", kKind},
      {"on_streaming_backlog_exceeded", destinations, "Told past a STREAMING_BACKLOG limit.", kKind},
  };
}

const yaml::Key kMuteSkipped{"no_alert_for_skipped_runs", kFlag, "A skipped run tells nobody."};

const Form kWebhooks{.what = "webhook_notifications", .keys = notified_events(kWebhook)};

const Form kNotificationSettings{
    .what = "notification_settings",
    .keys = {
        kMuteSkipped,
        {"no_alert_for_canceled_runs", kFlag, "A cancelled run tells nobody."},
        {"alert_on_last_attempt", kFlag, "Attempts that are retried tell nobody."},
    }};

const Form kJobParameter{
    .what = "a parameter",
    .example = "{name: day, default: 2024-03-11}",
    .keys = {
        {"name", kText, "Tasks get it as a widget, or as :name in SQL.", kRequired},
        {"default", kText, "Its value unless the run gives one. It may hold {{references}}."},
    }};

const Form kJobCluster{.what = "a job cluster",
                       .keys = {
                           {"job_cluster_key", kText, "What tasks call it.", kRequired},
                           {"new_cluster", kCluster, "Its description.", kRequired},
                       }};

const Form kEnvironmentSpec{.what = "an environment's spec",
                            .keys = {
                                {"dependencies", list_of(kText), "Lines of a requirements file."},
                                idle_key("environment_version"),
                                idle_key("client"),
                                idle_key("base_environment"),
                            }};

const Form kEnvironment{.what = "an environment",
                        .keys = {
                            {"environment_key", kText, "What tasks call it.", kRequired},
                            {"spec", kEnvironmentSpec, "Its libraries."},
                        }};

const Form kQueue{.what = "the queue",
                  .example = "{enabled: false}",
                  .keys = {{"enabled", kFlag, "Whether a run that cannot start waits, or is skipped."}}};

const yaml::Key kPaused{"pause_status", kPauseStatus, "While PAUSED it starts no run."};

const Form kSchedule{.what = "the schedule",
                     .example = "{quartz_cron_expression: \"0 30 2 * * ?\"}",
                     .keys = {
                         {"quartz_cron_expression", kText,
                          "Second, minute, hour, day, month and weekday, in quotes: \"0 30 2 * * ?\"."},
                         {"timezone_id", kText, "Such as Europe/Paris. Default UTC."},
                         kPaused,
                     }};

const Form kPeriodic{.what = "periodic",
                     .keys = {
                         {"interval", kInteger, "How many units lie between two runs."},
                         {"unit", kPeriodUnit, "Of the interval."},
                     }};

const Form kFileArrival{
    .what = "file_arrival",
    .keys = {
        {"url", kText, "The folder that is polled once a minute."},
        {"min_time_between_triggers_seconds", kInteger, "The least time between two runs."},
        {"wait_after_last_change_seconds", kInteger, "How long no more files must have come."},
    }};

const Form kContinuous{
    .what = "continuous",
    .example = "{pause_status: UNPAUSED}",
    .keys = {kPaused, {"task_retry_mode", kRetryMode, "ON_FAILURE gives each task 3 retries."}}};

}  // namespace

const Form kHealthMetric =
    among({"RUN_DURATION_SECONDS", "STREAMING_BACKLOG_BYTES", "STREAMING_BACKLOG_RECORDS",
           "STREAMING_BACKLOG_SECONDS", "STREAMING_BACKLOG_FILES"});
const Form kPauseStatus = among({"UNPAUSED", "PAUSED"});
const Form kPeriodUnit = among({"MINUTES", "HOURS", "DAYS", "WEEKS"});
const Form kRetryMode = among({"NEVER", "ON_FAILURE"});
const Form kPerformanceTarget = among({"PERFORMANCE_OPTIMIZED", "STANDARD"});

const Form kEmails{.what = "email_notifications",
                   .also = {&unnamed({.keys = {kMuteSkipped}})},
                   .keys = notified_events(kText)};

const Form kWatch{
    .keys = {
        {"timeout_seconds", kInteger, "Ends it as TIMEDOUT after this long. 0 means never."},
        {"health", kHealth, "Limits past which a warning is sent. They stop nothing."},
        {"email_notifications", kEmails, "Addresses by event. Messages are recorded, and never sent."},
        {"webhook_notifications", kWebhooks, "Webhooks by event. Calls are recorded, and never made."},
        {"notification_settings", kNotificationSettings, "Which notifications are left out."},
    }};

const Form kRunAs{.what = "run_as",
                  .scalar = yaml::Scalar::Text,
                  .keys = {
                      {"service_principal_name", kText, "A service principal.", kKind},
                      {"user_name", kText, "A user.", kKind},
                      {"group_name", kText, "A group.", kKind},
                  }};

const Form kJobTrigger{.what = "the trigger",
                       .keys = {
                           {"periodic", kPeriodic, "Fires at the start, and then at each interval.", kKind},
                           {"file_arrival", kFileArrival, "Fires when a new file is found.", kKind},
                           {"table_update", kAnything, "Not supported, so it must be paused.", kKind},
                           {"table", kAnything, "Not supported, so it must be paused.", kKind},
                           {"model", kAnything, "Not supported, so it must be paused.", kKind},
                           kPaused,
                       }};

const Form kJob{
    .what = "a job",
    .also = {&kWatch},
    .keys = {
        {"tasks", list_of(kTask), "Its tasks. A variant's are merged by task_key."},
        {"schedule", kSchedule, "Starts runs by the clock. The scenario needs 'until'."},
        {"parameters", list_of(kJobParameter), "They reach every task, and beat a task's own."},
        {"name", kText, "Its name in the record. Default: its key."},
        {"trigger", kJobTrigger, "Starts runs at intervals or on new files. The scenario needs 'until'."},
        {"continuous", kContinuous, "Starts a run whenever one ends. The scenario needs 'until'."},
        {"job_clusters", list_of(kJobCluster), "Clusters that live for one run."},
        {"environments", list_of(kEnvironment), "Serverless compute."},
        {"performance_target", kPerformanceTarget, "How soon serverless compute starts."},
        {"max_concurrent_runs", kInteger, "Default 1."},
        {"queue", kQueue, "What becomes of runs beyond max_concurrent_runs."},
        {"run_as", kRunAs, "The principal that grants apply to."},
        {"tags", map_of(kText), "Tags, which the record keeps."},
        {"triggers", kAnything, "Not modelled, and gives a notice."},
        {"environment_variables", kAnything, "Not modelled, and gives a notice."},
        idle_key("description"),
        idle_key("permissions"),
        idle_key("git_source"),
        idle_key("format"),
        idle_key("edit_mode"),
        idle_key("deployment"),
        idle_key("budget_policy_id"),
        idle_key("usage_policy_id"),
        idle_key("parent_path"),
        idle_key("lifecycle"),
    }};

const Form kJobs{.values = &kJob};

}  // namespace firedrill::sim::forms
