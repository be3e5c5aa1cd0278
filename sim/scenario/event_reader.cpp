#include "sim/scenario/event_reader.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sim/scenario/data/values.hpp"
#include "sim/scenario/yaml/quantities.hpp"

namespace firedrill::sim {
namespace {

constexpr std::size_t kMaxEvents = 1000;
constexpr int kMaxEventIndex = 1'000'000;

struct EventScope {
  Tables& tables;
  const Simulation& simulation;
  std::map<std::pair<const Dataset*, std::size_t>, std::int64_t> hot_rows;  // Given away so far, by column.
};

action::ChangeFiles change_files(std::string description, std::function<void()> apply) {
  return {std::move(description), [apply = std::move(apply)](Instant) { apply(); }};
}

std::int64_t read_file_number(const yaml::Node& node, const Dataset& dataset) {
  const std::int64_t file = yaml::read_integer(node, 0);
  if (file >= dataset.files()) {
    reject(node.place, fmt::format("there is no file {}: files count from 0, so the last is {}", file,
                                   dataset.files() - 1));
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
      number != nullptr ? read_file_number(*number, *change.dataset) : change.dataset->files() / 2;
  if (!change.dataset->has_rows(file))
    reject(node.place, fmt::format("file {} has no rows; name another", file));
  return change_files(
      fmt::format("{} in one row of file {} of {}", change.text, file, change.dataset->location()),
      [=] { change.dataset->set_bad_value(change.field, change.value, file); });
}

Action read_file_fault(const yaml::Fields& fields, Tables& tables, std::string_view outcome,
                       void (Dataset::*fault)(std::int64_t)) {
  const std::shared_ptr<Dataset> dataset = tables.dataset(fields.need("data"));
  const std::int64_t file = read_file_number(fields.need("file"), *dataset);
  return change_files(fmt::format("file {} of {} is {}", file, dataset->location(), outcome),
                      [=] { ((*dataset).*fault)(file); });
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
  FileGroup files = scope.tables.more_files(fields.need("data"), fields.need("rows"), fields.find("files"),
                                            fields.find("columns"));
  std::string description = fmt::format("{} more rows arrive in {}",
                                        fmt::group_digits(files.rows->shape.full_rows), dataset->location());
  return change_files(std::move(description),
                      [dataset, group = dataset->plan(std::move(files))] { dataset->publish(group); });
}

// An executor's id may be that of a replacement, so only the run can tell whether it exists.
int read_index(const yaml::Node& node) {
  return static_cast<int>(yaml::read_integer(node, 0, kMaxEventIndex));
}

Action read_kill_executor(const yaml::Node& node, EventScope& /*scope*/) {
  return action::Strike{action::KillExecutor{read_index(node)}};
}

Action read_lose_node(const yaml::Node& node, EventScope& /*scope*/) {
  return action::Strike{action::LoseNode{read_index(node)}};
}

Action read_slow_node(const yaml::Node& node, EventScope& /*scope*/) {
  const yaml::Fields fields(node, "slow_node", {"executor", "factor"});
  return action::Strike{action::SlowNode{read_index(fields.need("executor")),
                          yaml::read_number(fields.need("factor"), 1, 1000)}};
}

Action read_fill_disk(const yaml::Node& node, EventScope& /*scope*/) {
  const yaml::Fields fields(node, "fill_disk", {"executor", "leave"});
  const yaml::Node* leave = fields.find("leave");
  return action::Strike{action::FillDisk{read_index(fields.need("executor")),
                          leave != nullptr ? yaml::read_size(*leave) : Bytes{}}};
}

Action read_partition_network(const yaml::Node& node, EventScope& /*scope*/) {
  const yaml::Fields fields(node, "partition_network", {"executor", "for"});
  return action::Strike{action::PartitionNetwork{read_index(fields.need("executor")),
                                  yaml::read_duration(fields.need("for"))}};
}

using ActionReader = Action (*)(const yaml::Node&, EventScope&);
constexpr auto kActionReaders = std::to_array<std::pair<std::string_view, ActionReader>>({
    {"hot_key", read_hot_key},
    {"bad_value", read_bad_value},
    {"delete_file", read_delete_file},
    {"malformed_file", read_malformed_file},
    {"add_files", read_add_files},
    {"kill_executor", read_kill_executor},
    {"lose_node", read_lose_node},
    {"slow_node", read_slow_node},
    {"fill_disk", read_fill_disk},
    {"partition_network", read_partition_network},
});

trigger::At read_moment(const yaml::Node& node, std::int64_t start_micros) {
  if (!node.text().contains('-') || node.text().starts_with('-')) return {yaml::read_duration(node)};
  const std::chrono::microseconds offset{yaml::read_timestamp(node) - start_micros};
  if (offset.count() < 0 || offset > std::chrono::days{3650}) {
    reject(node.place,
           "this is not within the 3650 days after the scenario's start; move it, or set 'start'");
  }
  return {offset};
}

Trigger read_trigger(const yaml::Entry* entry, const Simulation& simulation) {
  if (entry == nullptr) return trigger::BeforeStart{};
  const yaml::Node& node = *entry->value;
  if (entry->key->scalar == "at") return read_moment(node, simulation.start_micros);
  if (entry->key->scalar == "after_line") {
    const std::string& source = std::get<task::Code>(simulation.jobs[0].tasks[0].work).program->source;
    const std::int64_t lines = std::ranges::count(source, '\n') + (source.ends_with('\n') ? 0 : 1);
    const std::int64_t line = yaml::read_integer(node, 1);
    if (line > lines)
      reject(node.place, fmt::format("there is no line {}: the program's last is line {}", line, lines));
    return trigger::AfterLine{static_cast<int>(line)};
  }
  const yaml::Fields fields(node, "at_stage", {"id", "progress"});
  const yaml::Node* progress = fields.find("progress");
  return trigger::AtStage{read_index(fields.need("id")),
                          progress != nullptr ? yaml::read_fraction(*progress) : 0};
}

Event read_event(const yaml::Node& node, EventScope& scope) {
  const yaml::Keys triggers{"at", "after_line", "at_stage"};
  yaml::Keys actions;
  for (const auto& [key, reader] : kActionReaders) actions.emplace_back(key);
  yaml::Keys keys = actions;
  keys.insert(keys.end(), triggers.begin(), triggers.end());
  const yaml::Fields fields(
      node, "an event", keys,
      {"every", "after_run", "task", "job", "cluster", "run", "repair", "cancel", "edit_job", "edit_cluster",
       "install_library", "remove_library", "set_script", "revoke", "grant", "flaky"});

  const yaml::Entry* action = fields.one_of(actions);
  if (action == nullptr)
    reject(node.place, fmt::format("an event needs one of {}", fmt::join(actions, ", ")));
  const auto position = std::ranges::find(actions, action->key->scalar) - actions.begin();
  return {read_trigger(fields.one_of(triggers), scope.simulation),
          kActionReaders[position].second(*action->value, scope)};
}

}  // namespace

std::vector<Event> read_events(const yaml::Node& events, Tables& tables, const Simulation& simulation) {
  if (events.items().size() > kMaxEvents)
    reject(events.place, fmt::format("these are over the limit of {} events", kMaxEvents));
  EventScope scope{tables, simulation};
  std::vector<Event> read;
  for (const yaml::NodePtr& event : events.items()) read.push_back(read_event(*event, scope));
  return read;
}

}  // namespace firedrill::sim
