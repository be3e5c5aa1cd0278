#include "sim/scenario/jobs/settings.hpp"

#include <fmt/format.h>

#include "sim/scenario/format/format.hpp"
#include "sim/scenario/jobs/cron.hpp"
#include "sim/scenario/mistakes.hpp"
#include "sim/scenario/yaml/quantities.hpp"

namespace firedrill::sim {
namespace {

constexpr std::int64_t kMaxSettingSeconds = std::int64_t{3650} * 86'400;
constexpr std::int64_t kLeastMicrosBetweenRuns = 10 * kMicrosPerSecond;

Duration seconds_or_zero(const yaml::Node* node) {
  return std::chrono::seconds(node != nullptr ? yaml::read_integer(*node, 0, kMaxSettingSeconds) : 0);
}

void read_health(const yaml::Node& node, Watch& watch) {
  const yaml::Keys& metrics = forms::kHealthMetric.choices;
  for (const yaml::NodePtr& rule : yaml::Fields(node, "health").items("rules")) {
    const yaml::Fields fields(*rule, "a health rule");
    const std::size_t metric = yaml::read_choice(fields.need("metric"), metrics);

    const std::int64_t value =
        yaml::read_integer(fields.need("value"), 0, metric == 0 ? kMaxSettingSeconds : INT64_MAX);
    if (!watch.health.emplace(metrics[metric], value).second) {
      reject(rule->place, fmt::format("there is already a rule for {}; keep one", metrics[metric]));
    }
  }
}

void read_destinations(const yaml::Node& node, bool webhooks, Watch& watch) {
  const yaml::Fields fields(node, "the notifications");
  for (const std::string& event : forms::kEmails.kinds()) {
    for (const yaml::NodePtr& item : fields.items(event)) {
      watch.destinations[event].push_back(
          webhooks ? "webhook:" + yaml::Fields(*item, "a webhook").need("id").text() : item->text());
    }
  }
  watch.mute_skipped |= fields.flag("no_alert_for_skipped_runs");
}

// A trigger that is not paused needs an end.
bool is_armed(const yaml::Fields& fields, const yaml::Node& node, const Simulation& simulation) {
  const yaml::Node* status = fields.find("pause_status");
  if (status != nullptr && yaml::read_choice(*status, forms::kPauseStatus.choices) == 1) return false;
  if (simulation.until == Duration{} && !is_doubted("until")) {
    note_mistake(node.place,
                 "a schedule or trigger needs an end; give the scenario an 'until', such as 'until: 14d'");
    doubt("until");
  }
  return true;
}

void read_schedule(const yaml::Node& node, const Simulation& simulation, JobSpec& job) {
  const yaml::Fields fields(node, "the schedule");
  const bool armed = is_armed(fields, node, simulation);
  TimeZone zone;
  fields.with("timezone_id", [&](const yaml::Node& id) {
    const std::optional<TimeZone> found = TimeZone::find(id.text());
    if (!found) id.reject_as_not("a time zone, such as UTC or Europe/Paris");
    zone = *found;
  });
  const yaml::Node& expression = fields.need("quartz_cron_expression");
  const Cron cron(expression.text(), zone, expression.place);
  if (!armed) return;
  job.schedule = {.next = [cron](std::int64_t after) { return cron.next(after); },
                  .least_gap_micros = kLeastMicrosBetweenRuns};
}

// The first firing is at the scenario's start.
Schedule read_periodic(const yaml::Node& node, std::int64_t start) {
  constexpr std::array kUnits{kMicrosPerMinute, kMicrosPerHour, kMicrosPerDay, 7 * kMicrosPerDay};
  const yaml::Fields fields(node, "periodic");
  const std::int64_t period = yaml::read_integer(fields.need("interval"), 1, 100'000) *
                              kUnits[yaml::read_choice(fields.need("unit"), forms::kPeriodUnit.choices)];
  return {.next = [=](std::int64_t after) { return after + period - floor_mod(after - start, period); },
          .is_cron = false};
}

FileArrival read_file_arrival(const yaml::Node& node) {
  const yaml::Fields fields(node, "file_arrival");
  const yaml::Node& url = fields.need("url");
  if (url.text().empty() || url.text().contains('*')) url.reject_as_not("a folder, without wildcards");
  return {.url = url.text(),
          .min_time_between = seconds_or_zero(fields.find("min_time_between_triggers_seconds")),
          .wait_after_last_change = seconds_or_zero(fields.find("wait_after_last_change_seconds"))};
}

void read_trigger_block(const yaml::Node& node, const Simulation& simulation, JobSpec& job) {
  const yaml::Fields fields(node, "the trigger");
  const yaml::Entry* kind = fields.one_of(forms::kJobTrigger.kinds());
  if (kind == nullptr) reject(node.place, "the trigger needs 'periodic' or 'file_arrival'");
  if (!is_armed(fields, node, simulation)) return;
  if (kind->key->scalar == "periodic") {
    job.schedule = read_periodic(*kind->value, simulation.start_micros);
  } else if (kind->key->scalar == "file_arrival") {
    job.file_arrival = read_file_arrival(*kind->value);
  } else {
    reject(kind->key->place,
           fmt::format("a '{}' trigger is not supported; pause it, and start the job with 'run' events",
                       kind->key->scalar));
  }
}

void read_continuous(const yaml::Node& node, const Simulation& simulation, JobSpec& job) {
  const yaml::Fields fields(node, "continuous");
  job.continuous = is_armed(fields, node, simulation);
  const yaml::Node* mode = fields.find("task_retry_mode");
  if (mode == nullptr || yaml::read_choice(*mode, forms::kRetryMode.choices) == 0) return;
  constexpr int kContinuousRetries = 3;
  for (TaskSpec& task : job.tasks) {
    if (task.max_retries == 0) task.max_retries = kContinuousRetries;
  }
}

}  // namespace

TextMap read_text_map(const yaml::Node* node) {
  TextMap texts;
  if (node == nullptr) return texts;
  for (const auto& [key, value] : node->entries())
    texts[key->text()] = value->is(yaml::Node::Kind::Null) ? "" : value->text();
  return texts;
}

Watch read_watch(const yaml::Fields& fields) {
  Watch watch;
  if (const Duration limit = seconds_or_zero(fields.find("timeout_seconds")); limit > Duration{})
    watch.timeout = limit;
  if (const auto* health = fields.find("health")) read_health(*health, watch);
  if (const auto* emails = fields.find("email_notifications")) read_destinations(*emails, false, watch);
  if (const auto* webhooks = fields.find("webhook_notifications")) read_destinations(*webhooks, true, watch);
  if (const auto* node = fields.find("notification_settings")) {
    const yaml::Fields settings(*node, "notification_settings");
    watch.mute_skipped |= settings.flag("no_alert_for_skipped_runs");
    watch.mute_canceled = settings.flag("no_alert_for_canceled_runs");
    watch.last_attempt_only = settings.flag("alert_on_last_attempt");
  }
  return watch;
}

void read_job_triggers(const yaml::Fields& fields, const Simulation& simulation, JobSpec& job) {
  const yaml::Entry* chosen = fields.one_of({"schedule", "trigger", "continuous"});
  if (chosen == nullptr) return;
  const std::string& key = chosen->key->scalar;
  (key == "schedule"  ? read_schedule
   : key == "trigger" ? read_trigger_block
                      : read_continuous)(*chosen->value, simulation, job);
}

}  // namespace firedrill::sim
