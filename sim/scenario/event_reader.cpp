#include "sim/scenario/event_reader.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/values/calendar.hpp"
#include "sim/scenario/compute/compute_actions.hpp"
#include "sim/scenario/data/values.hpp"
#include "sim/scenario/grant_reader.hpp"
#include "sim/scenario/jobs/job_actions.hpp"
#include "sim/scenario/yaml/quantities.hpp"

namespace firedrill::sim {
namespace {

constexpr std::size_t kMaxEvents = 1000;
constexpr std::int64_t kMaxFirings = 100'000;
constexpr int kMaxEventIndex = 1'000'000;

action::ChangeFiles change_files(std::string description, std::function<void()> apply) {
  return {std::move(description), [apply = std::move(apply)](Instant) { apply(); }};
}

std::int64_t read_file_number(const yaml::Node& node, const Dataset& dataset) {
  const std::int64_t file = yaml::read_integer(node, 0);
  if (file >= dataset.numbered_files()) {
    reject(node.place, fmt::format("there is no file {}: files count from 0, so the last is {}", file,
                                   dataset.numbered_files() - 1));
  }
  return file;
}

// What hot_key and bad_value have in common.
struct ValueChange {
  std::shared_ptr<Dataset> dataset;
  std::size_t field = 0;
  Column value;
  std::string text;
};

ValueChange read_value_change(const yaml::Fields& fields, Tables& tables) {
  ValueChange change{.dataset = tables.changeable_dataset(fields.need("data"))};
  const GeneratedRows& rows = tables.rows(fields.need("data"));
  const yaml::Node& value = fields.need_even_null("value");
  change.field = rows.field_named(fields.need("column"));
  change.value = read_value(value, rows.schema[change.field].type);
  const std::string shown = change.value.type().is_numeric() ? value.scalar : in_quotes(value.scalar);
  change.text =
      fmt::format("{} = {}", rows.schema[change.field].name, change.value.is_null(0) ? "NULL" : shown);
  return change;
}

Action read_hot_key(const yaml::Node& node, EventScope& scope) {
  const yaml::Fields fields(node, "hot_key", {"data", "column", "value", "rows"});
  const ValueChange change = read_value_change(fields, scope.tables);
  const std::int64_t rows = yaml::read_integer(fields.need("rows"), 1);
  std::int64_t& taken = scope.hot_rows[{change.dataset.get(), change.field}];
  if (const std::int64_t left = change.dataset->generated_rows() - taken; rows > left) {
    reject(fields.need("rows").place,
           fmt::format("only {} rows can take the value; use add_files for new rows", left));
  }
  taken += rows;
  return change_files(
      fmt::format("{} in {} rows of {}", change.text, fmt::group_digits(rows), change.dataset->location()),
      [=] { change.dataset->set_hot_key(change.field, change.value, rows); });
}

Action read_bad_value(const yaml::Node& node, EventScope& scope) {
  const yaml::Fields fields(node, "bad_value", {"data", "column", "value", "file"});
  const ValueChange change = read_value_change(fields, scope.tables);
  const yaml::Node* number = fields.find("file");
  const std::int64_t file =
      number != nullptr ? read_file_number(*number, *change.dataset) : change.dataset->numbered_files() / 2;
  if (!change.dataset->has_rows(change.dataset->file_numbered(file)))
    reject(node.place, fmt::format("file {} has no rows; name another", file));
  return change_files(
      fmt::format("{} in one row of file {} of {}", change.text, file, change.dataset->location()), [=] {
        change.dataset->set_bad_value(change.field, change.value, change.dataset->file_numbered(file));
      });
}

Action read_file_fault(const yaml::Fields& fields, Tables& tables, std::string_view outcome,
                       void (Dataset::*fault)(std::int64_t)) {
  const std::shared_ptr<Dataset> dataset = tables.dataset(fields.need("data"));
  const std::int64_t file = read_file_number(fields.need("file"), *dataset);
  return change_files(fmt::format("file {} of {} is {}", file, dataset->location(), outcome),
                      [=] { ((*dataset).*fault)(dataset->file_numbered(file)); });
}

Action read_delete_file(const yaml::Node& node, EventScope& scope) {
  return read_file_fault({node, "delete_file", {"data", "file"}}, scope.tables, "deleted",
                         &Dataset::delete_file);
}

Action read_malformed_file(const yaml::Node& node, EventScope& scope) {
  return read_file_fault({node, "malformed_file", {"data", "file"}}, scope.tables, "malformed",
                         &Dataset::corrupt_file);
}

Action read_add_files(const yaml::Node& node, EventScope& scope) {
  const yaml::Fields fields(node, "add_files", {"data", "rows", "files", "columns"});
  const std::shared_ptr<Dataset> dataset = scope.tables.changeable_dataset(fields.need("data"));
  const FileGroup files = scope.tables.more_files(fields.need("data"), fields.need("rows"),
                                                  fields.find("files"), fields.find("columns"));
  std::string description = fmt::format("{} more rows arrive in {}",
                                        fmt::group_digits(files.rows->shape.full_rows), dataset->location());
  // An event that repeats brings new files each time.
  return change_files(std::move(description), [&tables = scope.tables, dataset, files, name = node.at("data"),
                                               columns = yaml::find_path(node.at("columns"), {}),
                                               first = std::optional(dataset->plan(files))]() mutable {
    dataset->publish(first ? *first : dataset->plan(tables.same_again(*name, files, columns.get())));
    first.reset();
  });
}

// An executor's id may be that of a replacement, so only the run can tell whether it exists.
int read_index(const yaml::Node& node) {
  return static_cast<int>(yaml::read_integer(node, 0, kMaxEventIndex));
}

// N, or {executor: N, cluster: KEY}.
int read_victim(const yaml::Node& node, std::string_view action, const std::string& key) {
  return read_index(node.is(yaml::Node::Kind::Map) ? yaml::Fields(node, action, {key, "cluster"}).need(key)
                                                   : node);
}

Action strike_at(decltype(action::Strike::fault) fault, const EventScope& scope) {
  return action::Strike{fault, scope.cluster != nullptr ? scope.jobs.cluster_named(*scope.cluster) : ""};
}

Action read_kill_executor(const yaml::Node& node, EventScope& scope) {
  return strike_at(action::KillExecutor{read_victim(node, "kill_executor", "executor")}, scope);
}

Action read_lose_node(const yaml::Node& node, EventScope& scope) {
  return strike_at(action::LoseNode{read_victim(node, "lose_node", "node")}, scope);
}

Action read_slow_node(const yaml::Node& node, EventScope& scope) {
  const yaml::Fields fields(node, "slow_node", {"executor", "factor", "cluster"});
  return strike_at(action::SlowNode{read_index(fields.need("executor")),
                                    yaml::read_number(fields.need("factor"), 1, 1000)},
                   scope);
}

Action read_fill_disk(const yaml::Node& node, EventScope& scope) {
  const yaml::Fields fields(node, "fill_disk", {"executor", "leave", "cluster"});
  const yaml::Node* leave = fields.find("leave");
  return strike_at(action::FillDisk{read_index(fields.need("executor")),
                                    leave != nullptr ? yaml::read_size(*leave) : Bytes{}},
                   scope);
}

Action read_partition_network(const yaml::Node& node, EventScope& scope) {
  const yaml::Fields fields(node, "partition_network", {"executor", "for", "cluster"});
  return strike_at(
      action::PartitionNetwork{read_index(fields.need("executor")), yaml::read_duration(fields.need("for"))},
      scope);
}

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

yaml::Keys action_keys() {
  yaml::Keys keys;
  for (const auto& [key, reader] : kActionReaders) keys.emplace_back(key);
  return keys;
}

yaml::Keys trigger_keys() { return {"at", "every", "after_run", "after_line", "at_stage"}; }

yaml::Fields event_fields(const yaml::Node& node) {
  yaml::Keys keys = action_keys();
  std::ranges::copy(trigger_keys(), std::back_inserter(keys));
  keys.insert(keys.end(), {"job", "cluster", "task"});
  return {node, "an event", keys};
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

Trigger read_trigger(const yaml::Fields& event, const EventScope& scope) {
  const yaml::Entry* entry = event.one_of(trigger_keys());
  if (entry == nullptr) return trigger::BeforeStart{};
  const std::string& key = entry->key->scalar;
  const yaml::Node& node = *entry->value;
  if (key == "at") return trigger::At{read_moment(node, scope.simulation.start_micros)};
  if (key == "every") {
    if (event.find("run") != nullptr && scope.simulation.until == Duration{}) {
      reject(node.place, "repeated runs need an end; give the scenario an 'until', such as 'until: 14d'");
    }
    return read_every(node, scope.simulation);
  }
  if (key == "after_run") return trigger::AfterRun{scope.jobs.job_named(&node, node.place)};

  const std::string task =
      event.find("task") != nullptr ? scope.jobs.task_named(*event.find("task"), "") : "";
  if (key == "after_line") {
    const std::int64_t line = yaml::read_integer(node, 1);
    if (const int lines = scope.jobs.most_lines(task); line > lines) {
      reject(node.place, fmt::format("there is no line {}: the program's last is line {}", line, lines));
    }
    return trigger::AfterLine{static_cast<int>(line), task};
  }
  const yaml::Fields fields(node, "at_stage", {"id", "progress"});
  const yaml::Node* progress = fields.find("progress");
  return trigger::AtStage{read_index(fields.need("id")),
                          progress != nullptr ? yaml::read_fraction(*progress) : 0, task};
}

Action read_action(const yaml::Node& event, EventScope& scope) {
  const yaml::Fields fields = event_fields(event);
  const yaml::Keys actions = action_keys();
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
  const auto position = std::ranges::find(actions, action->key->scalar) - actions.begin();
  return kActionReaders[position].second(*action->value, scope);
}

// Edits come first, since other events may name the tasks that they add. Each is merged over those that
// happen before it: by the clock where it has one, else after those, as written.
std::vector<std::size_t> reading_order(const std::vector<yaml::NodePtr>& events, std::size_t timed,
                                       const EventScope& scope) {
  std::vector<std::tuple<bool, Duration, std::size_t>> ranks;
  for (const yaml::NodePtr& event : events) {
    const yaml::Entry* trigger = event_fields(*event).one_of(trigger_keys());
    const bool is_then = ranks.size() >= timed;
    if (is_then && trigger != nullptr) {
      reject(trigger->key->place,
             fmt::format("this action happens once all before it have ended; remove '{}'",
                         trigger->key->scalar));
    }
    Duration when = Duration::max();
    const bool is_edit = event->at("edit_job") != nullptr;
    if (is_edit && !is_then && trigger == nullptr) when = Duration::min();
    if (is_edit && trigger != nullptr && trigger->key->scalar == "at")
      when = read_moment(*trigger->value, scope.simulation.start_micros);
    ranks.emplace_back(!is_edit, when, ranks.size());
  }
  std::ranges::sort(ranks);
  const auto order = std::views::elements<2>(ranks);
  return {order.begin(), order.end()};
}

}  // namespace

Duration read_moment(const yaml::Node& node, std::int64_t start_micros) {
  if (!node.text().contains('-') || node.text().starts_with('-')) return yaml::read_duration(node);
  const std::chrono::microseconds offset{yaml::read_timestamp(node) - start_micros};
  if (offset.count() < 0 || offset > std::chrono::days{3650}) {
    reject(node.place,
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
  for (const std::size_t at : reading_order(all, events.size(), scope))
    read[at].action = read_action(*all[at], scope);
  for (std::size_t at = 0; at < all.size(); ++at) {
    read[at].trigger = at < events.size() ? read_trigger(event_fields(*all[at]), scope) : trigger::AfterAll{};
  }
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
