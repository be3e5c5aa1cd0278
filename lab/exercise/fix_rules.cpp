#include "lab/exercise/fix_rules.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sim/scenario/yaml/build.hpp"

namespace firedrill::lab {
namespace {

using sim::yaml::Entry;
using sim::yaml::Node;
using sim::yaml::NodePtr;

std::string allowed_text(const std::vector<std::string>& allowed) {
  return allowed.empty() ? "none" : fmt::format("{}", fmt::join(allowed, ", "));
}

// Other students' files may lie beside a submission.
void refuse_files(const Node& node) {
  for (const NodePtr& item : node.list) refuse_files(*item);
  for (const auto& [key, value] : node.map) {
    if (std::ranges::contains(std::array{"file", "python_file", "notebook_path", "requirements"},
                              key->scalar)) {
      sim::reject(key->place, "a fix cannot name a file; write the program in place, after 'program: |'");
    }
    refuse_files(*value);
  }
}

NodePtr task_with_key(const NodePtr& tasks, const std::string& key) {
  if (!tasks) return nullptr;
  const auto found = std::ranges::find_if(tasks->list, [&](const NodePtr& task) {
    return task->at("task_key") && task->at("task_key")->scalar == key;
  });
  return found == tasks->list.end() ? nullptr : *found;
}

// `original` is the scenario's own node at `path`, if it has one. A value may be repeated as it stands.
void check_change(const FixQuestion& question, const Node& change, const NodePtr& original,
                  const std::string& path) {
  const auto covers = [&](const std::string& allowed) {
    return path == allowed || path.starts_with(allowed + ".");
  };
  if (std::ranges::any_of(question.may_change, covers)) return;
  if (change.is(Node::Kind::Scalar) && original && original->is(Node::Kind::Scalar) &&
      original->scalar == change.scalar)
    return;
  const auto below = [&](const std::string& key) { return path.empty() ? key : path + "." + key; };
  if (change.is(Node::Kind::Map) && (!original || original->is(Node::Kind::Map))) {
    for (const auto& [key, value] : change.map)
      check_change(question, *value, original ? original->at(key->scalar) : nullptr, below(key->scalar));
    return;
  }
  const bool merges_by_key =
      change.is(Node::Kind::List) && original && path.ends_with(".tasks") &&
      std::ranges::all_of(change.list, [](const NodePtr& task) { return task->at("task_key") != nullptr; });
  if (!merges_by_key) {
    sim::reject(change.place, fmt::format("the fix may not change {}; it may change: {}", path,
                                          allowed_text(question.may_change)));
  }
  for (const NodePtr& task : change.list) {
    const std::string& key = task->at("task_key")->text();
    check_change(question, *task, task_with_key(original, key), below(key));
  }
}

void check_action(const FixQuestion& question, const Node& action) {
  for (const auto& [key, value] : action.entries()) {
    const bool only_aims = key->scalar == "job" || key->scalar == "cluster";
    if (only_aims || std::ranges::contains(question.may_do, key->scalar)) continue;
    sim::reject(key->place, fmt::format("the fix may not do {}; it may do: {}", sim::in_quotes(key->scalar),
                                        allowed_text(question.may_do)));
  }
}

}  // namespace

sim::Overrides with_fix(const Exercise& exercise, const FixQuestion& question, const NodePtr& fix) {
  // A bare text is a program.
  const NodePtr keys =
      fix->is(Node::Kind::Scalar) ? sim::yaml::map_node({{"program", fix}}, fix->place) : fix;
  if (!keys->is(Node::Kind::Map)) keys->reject_as_not("a fix, with keys such as 'program' or 'then'");
  refuse_files(*keys);
  sim::Overrides overrides = exercise.overrides;
  const auto patch = without_keys(keys, {"then"});
  check_change(question, *patch, exercise.document, "");
  const NodePtr judged = sim::yaml::map_node(
      {{"expect", question.require ? question.require : std::make_shared<const Node>()}}, fix->place);
  overrides.edit = [=](const NodePtr& root) {
    return sim::yaml::merge(sim::yaml::merge(root, patch), judged);
  };
  if (const NodePtr actions = sim::yaml::find_path(keys, {"then"})) overrides.then = actions->items();
  for (const NodePtr& action : overrides.then) check_action(question, *action);
  return overrides;
}

NodePtr variant_as_fix(const Exercise& exercise, const std::string& variant) {
  Node fix = *without_keys(sim::yaml::find_path(exercise.document, {"variants", variant}),
                           {"title", "about", "expect"});
  for (auto& [key, value] : fix.map) {
    if (key->scalar != "events") continue;
    Node actions = *value;
    for (NodePtr& event : actions.list) event = without_keys(event, {"at", "after_run"});
    key = sim::yaml::scalar_node("then", key->place);
    value = std::make_shared<const Node>(std::move(actions));
  }
  return std::make_shared<const Node>(std::move(fix));
}

}  // namespace firedrill::lab
