#include "sim/scenario/event_reader.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/values/calendar.hpp"
#include "sim/platform/jobs/limits.hpp"
#include "sim/scenario/compute/compute_actions.hpp"
#include "sim/scenario/compute/node_faults.hpp"
#include "sim/scenario/data/data_actions.hpp"
#include "sim/scenario/format/format.hpp"
#include "sim/scenario/grant_reader.hpp"
#include "sim/scenario/jobs/job_actions.hpp"
#include "sim/scenario/mistakes.hpp"
#include "sim/scenario/yaml/quantities.hpp"

namespace firedrill::sim {
namespace {

constexpr std::size_t kMaxEvents = 1000;
constexpr int kMaxStageId = 1'000'000;

using ActionReader = Action (*)(const yaml::Node&, EventScope&);
constexpr auto kActionReaders = std::to_array<std::pair<std::string_view, ActionReader>>({
    {"hot_key", read_hot_key},
    {"bad_value", read_bad_value},
    {"delete_file", read_delete_file},
    {"malformed_file", read_malformed_file},
    {"add_files", read_add_files},
    {"grant", read_grant},
    {"revoke", read_revoke},
    {"kill_executor", read_kill_executor},
    {"lose_node", read_lose_node},
    {"slow_node", read_slow_node},
    {"fill_disk", read_fill_disk},
    {"partition_network", read_partition_network},
    {"run", read_run},
    {"repair", read_repair},
    {"cancel", read_cancel},
    {"edit_job", read_edit_job},
    {"flaky", read_flaky},
    {"edit_cluster", read_edit_cluster},
    {"install_library", read_install_library},
    {"remove_library", read_remove_library},
    {"set_script", read_set_script},
    {"edit_cloud", read_edit_cloud},
    {"reclaim_spot", read_reclaim_spot},
});

const yaml::Entry* trigger_of(const yaml::Node& event) {
  return yaml::Fields(event, "an event").one_of(forms::kEventTrigger.names());
}

Trigger read_every(const yaml::Node& node, const Simulation& simulation) {
  const Duration period = yaml::read_duration(node);
  if (period < std::chrono::seconds(1)) node.reject_as_not("a period of at least 1s");
  if (simulation.until / period > kMaxFirings) {
    reject(node.place,
           fmt::format("this would fire over the limit of {} times; lengthen it, or shorten 'until'",
                       kMaxFirings));
  }
  return trigger::Every{period};
}

Trigger read_after_line(const yaml::Node& node, const std::string& task, const JobReader& jobs) {
  const std::int64_t line = yaml::read_integer(node, 1);
  const int lines = jobs.most_lines(task);
  if (line <= lines) return trigger::AfterLine{static_cast<int>(line), task};
  if (task.empty() ? !jobs.has_all_code() : is_doubted(task)) give_up();
  if (lines > 0)
    reject(node.place, fmt::format("there is no line {}: the program's last is line {}; name an earlier one",
                                   line, lines));
  reject(node.place,
         fmt::format("this can never fire, since {} a program; use 'at' instead",
                     task.empty() ? "no task has" : fmt::format("task {} does not have", in_quotes(task))));
}

Trigger read_trigger(const yaml::Node& written, const EventScope& scope) {
  const yaml::Fields event(written, "an event");
  const yaml::Entry* entry = trigger_of(written);
  if (entry == nullptr) return trigger::BeforeStart{};
  const std::string& key = entry->key->scalar;
  const yaml::Node& node = *entry->value;
  if (key == "at") return trigger::At{read_moment(node, scope.simulation.start_micros)};
  if (key == "every") {
    if (event.find("run") != nullptr && scope.simulation.until == Duration{}) {
      reject_use_of("until", node.place,
                    "repeated runs need an end; give the scenario an 'until', such as 'until: 14d'");
    }
    return read_every(node, scope.simulation);
  }
  if (key == "after_run") return trigger::AfterRun{scope.jobs.job_named(&node, node.place)};

  const std::string task =
      event.find("task") != nullptr ? scope.jobs.task_named(*event.find("task"), "") : "";
  if (key == "after_line") return read_after_line(node, task, scope.jobs);
  const yaml::Fields fields(node, "at_stage");
  const yaml::Node* progress = fields.find("progress");
  return trigger::AtStage{static_cast<int>(yaml::read_integer(fields.need("id"), 0, kMaxStageId)),
                          progress != nullptr ? yaml::read_fraction(*progress) : 0, task};
}

Action read_action(const yaml::Node& event, EventScope& scope) {
  const yaml::Fields fields(event, "an event");
  const yaml::Keys actions = forms::kEvent.kinds();
  const yaml::Entry* action = fields.one_of(actions);
  if (action == nullptr)
    reject(event.place, fmt::format("an event needs one of {}", fmt::join(actions, ", ")));
  const auto target = [&](std::string_view key) {
    const yaml::NodePtr inside = yaml::find_path(action->value, {key});
    return inside ? inside.get() : fields.find(key);
  };
  scope.job = target("job");
  scope.cluster = target("cluster");
  scope.task = fields.find("task");
  if (scope.job != nullptr) std::ignore = scope.jobs.job_named(scope.job, event.place);
  if (scope.task != nullptr && !event.at("after_line") && !event.at("at_stage") && !event.at("flaky")) {
    reject(scope.task->place, "'task' goes with 'after_line' or 'at_stage'; remove it");
  }
  const auto reader =
      std::ranges::find(kActionReaders, action->key->scalar, [](const auto& each) { return each.first; });
  FD_CHECK(reader != kActionReaders.end());
  return reader->second(*action->value, scope);
}

// Edits come first, since other events may name the tasks that they add. Each is merged over those that
// happen before it: by the clock where it has one, else after those, as written.
std::vector<std::size_t> reading_order(const std::vector<yaml::NodePtr>& events, std::size_t timed,
                                       const EventScope& scope) {
  std::vector<std::tuple<bool, Duration, std::size_t>> ranks;
  for (const yaml::NodePtr& event : events) {
    const bool is_edit = event->at("edit_job") != nullptr;
    Duration when = Duration::max();
    attempt([&] {
      const yaml::Entry* trigger = trigger_of(*event);
      const bool is_then = ranks.size() >= timed;
      if (is_then && trigger != nullptr) {
        reject(trigger->key->place,
               fmt::format("this action happens once all before it have ended; remove '{}'",
                           trigger->key->scalar));
      }
      if (is_edit && !is_then && trigger == nullptr) when = Duration::min();
      if (is_edit && trigger != nullptr && trigger->key->scalar == "at")
        when = read_moment(*trigger->value, scope.simulation.start_micros);
    });
    ranks.emplace_back(!is_edit, when, ranks.size());
  }
  std::ranges::sort(ranks);
  const auto order = std::views::elements<2>(ranks);
  return {order.begin(), order.end()};
}

}  // namespace

Duration read_moment(const yaml::Node& node, std::int64_t start_micros) {
  if (!yaml::is_written_as_time(node)) return yaml::read_duration(node);
  const std::chrono::microseconds offset{yaml::read_timestamp(node) - start_micros};
  if (offset.count() < 0 || offset > std::chrono::days{3650}) {
    reject_use_of("start", node.place,
                  "this is not within the 3650 days after the scenario's start; move it, or set 'start'");
  }
  return offset;
}

std::vector<Event> read_events(const std::vector<yaml::NodePtr>& events,
                               const std::vector<yaml::NodePtr>& then, EventScope& scope) {
  std::vector<yaml::NodePtr> all = events;
  std::ranges::copy(then, std::back_inserter(all));
  if (all.size() > kMaxEvents)
    reject(all[kMaxEvents]->place, fmt::format("these are over the limit of {} events", kMaxEvents));
  std::vector<Event> read(all.size());
  const auto read_part = [&](std::size_t at, const std::function<void()>& part) {
    if (attempt(part)) return;
    const yaml::NodePtr edit = all[at]->at("edit_job");
    if (edit) yaml::doubt_names_in(*edit);
    if (edit || all[at]->at("run")) doubt("run");
  };
  std::vector<std::int64_t> added_files(all.size());
  for (const std::size_t at : reading_order(all, events.size(), scope)) {
    read_part(at, [&] { read[at].action = read_action(*all[at], scope); });
    added_files[at] = std::exchange(scope.added_files, 0);
  }
  for (std::size_t at = 0; at < all.size(); ++at)
    read_part(at, [&] {
      read[at].trigger = at < events.size() ? read_trigger(*all[at], scope) : trigger::AfterAll{};
      const auto* every = std::get_if<trigger::Every>(&read[at].trigger);
      const std::int64_t firings = every != nullptr ? scope.simulation.until / every->period : 0;
      if (firings > 1 && added_files[at] > 0)
        scope.tables.expect_files((firings - 1) * added_files[at], all[at]->place);
    });
  return read;
}

void add_daily_arrivals(const std::shared_ptr<Tables>& tables, Simulation& simulation) {
  // Each change owns the tables, and sees the day's partition even at the stroke of midnight.
  for (Event& event : simulation.events) {
    if (auto* change = std::get_if<action::ChangeFiles>(&event.action)) {
      change->apply = [tables, apply = std::move(change->apply)](Instant now) {
        tables->add_days_until(now.time_since_epoch());
        apply(now);
      };
    }
  }
  if (!tables->has_daily_data()) return;
  const std::chrono::microseconds to_midnight(kMicrosPerDay -
                                              floor_mod(simulation.start_micros, kMicrosPerDay));
  simulation.events.push_back(
      {trigger::Every{std::chrono::days(1), to_midnight}, action::ChangeFiles{.apply = [tables](Instant now) {
         tables->add_days_until(now.time_since_epoch());
       }}});
}

}  // namespace firedrill::sim
