#include "lab/handout/folded_events.hpp"

#include <algorithm>

#include <fmt/chrono.h>
#include <fmt/format.h>

#include "engine/base/text.hpp"
#include "sim/scenario/yaml/build.hpp"

namespace firedrill::lab {
namespace {

namespace yaml = sim::yaml;
using yaml::NodePtr;

const yaml::Entry* action_among(const yaml::Node& event, std::initializer_list<std::string_view> actions) {
  const auto found = std::ranges::find_if(
      event.map, [&](const yaml::Entry& entry) { return std::ranges::contains(actions, entry.key->scalar); });
  return found == event.map.end() ? nullptr : &*found;
}

NodePtr nested(const yaml::Keys& keys, NodePtr value) {
  for (const std::string& key : keys | std::views::reverse)
    value = yaml::map_node({{key, value}}, value->place);
  return value;
}

std::vector<NodePtr> items_at(NodePtr node, const yaml::Keys& keys) {
  for (const std::string& key : keys) node = yaml::find_path(node, {key});
  return node ? node->list : std::vector<NodePtr>();
}

// "tablekit", from the name itself, a requirement, or a library such as {pypi: {package: tablekit==1.0}}.
std::string package_name(const yaml::Node& library) {
  if (!library.map.empty()) return package_name(*library.map.front().value);
  return to_lower(library.scalar.substr(0, library.scalar.find_first_of("=<>!~[ ")));
}

class Folder {
 public:
  Folder(NodePtr document, const sim::Simulation& simulation)
      : document_(std::move(document)), simulation_(simulation) {}

  [[nodiscard]] const NodePtr& document() const { return document_; }

  void fold(const NodePtr& event, const yaml::Entry& action) {
    const std::string& verb = action.key->scalar;
    const NodePtr change = yaml::without_keys(action.value, {"job", "cluster", "path"});
    const auto target = [&](std::string_view key, const std::string& otherwise) {
      const NodePtr name = action.value->at(key) ? action.value->at(key) : event->at(key);
      return name ? name->scalar : otherwise;
    };
    const std::string key = target("cluster", "");
    const yaml::Keys cluster =
        yaml::find_path(document_, {"clusters", key}) ? yaml::Keys{"clusters", key} : yaml::Keys{"cluster"};
    if (verb == "edit_job") return lay({"jobs", target("job", simulation_.jobs.front().key)}, change);
    if (verb == "edit_cluster") return lay(cluster, change);
    if (verb == "edit_cloud") return lay({"cloud"}, change);
    if (verb == "set_script") return lay({"scripts", target("path", "")}, change);
    if (verb == "grant" || verb == "revoke") return fold_access(*change, verb == "revoke");
    fold_library(cluster, change, verb == "install_library");
  }

  // As one run, started by hand at the time when it was triggered.
  void keep_only(const sim::RunRecord& run) {
    const sim::Place place = document_->place;
    const std::chrono::sys_time<std::chrono::microseconds> start{
        std::chrono::microseconds(sim::micros_since_1970(simulation_.start_micros, run.start))};
    lay({"start"},
        yaml::scalar_node(fmt::format("{:%F %T}", std::chrono::floor<std::chrono::seconds>(start)), place));
    const NodePtr none = std::make_shared<const yaml::Node>(yaml::Node{.place = place});
    lay({"until"}, none);
    for (const sim::JobSpec& job : simulation_.jobs) {
      if (!yaml::find_path(document_, {"jobs", job.key})) continue;
      for (const char* key : {"schedule", "trigger", "continuous"}) lay({"jobs", job.key, key}, none);
    }
    NodePtr request = nested({"job"}, yaml::scalar_node(run.job, place));
    for (const auto& [name, value] : run.parameters)
      request = yaml::merge(request, nested({"parameters", name}, yaml::scalar_node(value, place)));
    if (simulation_.jobs.size() > 1 || !run.parameters.empty()) keep({nested({"run"}, request)});
  }

  void keep(const std::vector<NodePtr>& events) {
    if (!events.empty()) lay({"events"}, yaml::list_node(events, document_->place));
  }

 private:
  void lay(const yaml::Keys& keys, const NodePtr& value) {
    document_ = yaml::merge(document_, nested(keys, value));
  }

  void fold_library(yaml::Keys keys, const NodePtr& change, bool installs) {
    keys.emplace_back("libraries");
    std::vector<NodePtr> libraries = items_at(document_, keys);
    for (const NodePtr& library : change->list.empty() ? std::vector{change} : change->list) {
      std::erase_if(libraries,
                    [&](const NodePtr& other) { return package_name(*other) == package_name(*library); });
      if (installs) libraries.push_back(library);
    }
    lay(keys, yaml::list_node(libraries, change->place));
  }

  void fold_access(const yaml::Node& change, bool denies) {
    const NodePtr object = change.at("object");
    const NodePtr principal = change.at(denies ? "from" : "to");
    std::vector<NodePtr> rules = items_at(document_, {"access"});
    rules.push_back(yaml::map_node({{"object", object},
                                    {"principal", principal},
                                    {"allowed", yaml::scalar_node(denies ? "false" : "true", change.place)}},
                                   change.place));
    lay({"access"}, yaml::list_node(rules, change.place));
  }

  NodePtr document_;
  const sim::Simulation& simulation_;
};

Duration firing_time(const sim::Trigger& trigger, const sim::Record& record) {
  if (const auto* at = std::get_if<sim::trigger::At>(&trigger)) return at->offset;
  if (const auto* every = std::get_if<sim::trigger::Every>(&trigger)) return every->period;
  const auto* after = std::get_if<sim::trigger::AfterRun>(&trigger);
  if (after == nullptr) return {};
  const auto run = std::ranges::find(record.runs, after->job, &sim::RunRecord::job);
  return run == record.runs.end() ? Duration::max() : run->start + run->original.duration - sim::Instant{};
}

}  // namespace

std::expected<NodePtr, std::string> fold_events(const NodePtr& document, const Played& played) {
  const sim::Simulation& simulation = played.scenario.simulation;
  const auto last =
      std::ranges::find_last_if(played.record.runs, [](const sim::RunRecord& run) { return !run.parent; });
  if (last.empty()) return std::unexpected("nothing runs");
  const NodePtr data = yaml::find_path(document, {"data"});
  bool is_history = data && std::ranges::any_of(data->map, [](const yaml::Entry& entry) {
                      return entry.value->at("per_day") != nullptr;
                    });

  const std::vector<NodePtr> events = items_at(document, {"events"});
  std::vector<NodePtr> requests;
  std::multimap<Duration, std::pair<NodePtr, const yaml::Entry*>> changes;
  for (std::size_t at = 0; at < events.size(); ++at) {
    const NodePtr& event = events[at];
    const yaml::Entry* change =
        action_among(*event, {"edit_job", "edit_cluster", "edit_cloud", "set_script", "install_library",
                              "remove_library", "grant", "revoke"});
    const bool is_request = action_among(*event, {"run", "repair", "cancel"}) != nullptr;
    const bool is_on_data = action_among(*event, {"hot_key", "bad_value", "delete_file", "malformed_file",
                                                  "add_files"}) != nullptr;
    if (event->at("after_line") || event->at("at_stage") ||
        !(change != nullptr || is_request || is_on_data)) {
      return std::unexpected(fmt::format(
          "the event at {} strikes while a job runs, so it cannot be written into data or settings",
          event->place.text()));
    }
    const Duration when = firing_time(simulation.events.at(at).trigger, played.record);
    if (is_request) requests.push_back(event);
    is_history |= !is_request && when > Duration{};
    if (change != nullptr && when <= last.front().start - sim::Instant{})
      changes.emplace(when, std::pair(event, change));
  }

  Folder folder(yaml::without_keys(document, {"events"}), simulation);
  for (const auto& [event, change] : changes | std::views::values) folder.fold(event, *change);
  is_history ? folder.keep_only(last.front()) : folder.keep(requests);
  return folder.document();
}

}  // namespace firedrill::lab
