#include "sim/scenario/yaml/node.hpp"

#include <algorithm>
#include <map>
#include <ranges>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/base/text.hpp"
#include "sim/scenario/mistakes.hpp"
#include "sim/scenario/yaml/quantities.hpp"

namespace firedrill::sim::yaml {
namespace {

using Kind = Node::Kind;

NodePtr appended(const Node& base, const Node& over) {
  Node both = base;
  both.list.insert(both.list.end(), over.items().begin(), over.items().end());
  return std::make_shared<const Node>(std::move(both));
}

// The key by which the items of a list are matched, if they are.
std::string_view item_key(std::string_view list, bool in_bundle) {
  if (list == "tasks") return "task_key";
  if (!in_bundle) return {};
  return list == "job_clusters"   ? "job_cluster_key"
         : list == "environments" ? "environment_key"
         : list == "parameters"   ? "name"
                                  : "";
}

NodePtr merge_below(const NodePtr& base, const NodePtr& over, bool top_level, bool in_bundle);

NodePtr merge_items(const Node& base, const NodePtr& over, std::string_view key, bool in_bundle) {
  const auto has_key = [&](const NodePtr& item) { return item->at(key) != nullptr; };
  if (key != "task_key" && !std::ranges::all_of(base.list, has_key)) return over;
  Node merged = base;
  std::map<std::string_view, std::size_t> positions;
  for (std::size_t at = 0; at < base.list.size(); ++at) {
    if (has_key(base.list[at])) positions.emplace(base.list[at]->at(key)->scalar, at);
  }
  for (const NodePtr& item : over->items()) {
    // Each is matched once, so that a key which `over` gives twice is still seen to be a duplicate.
    if (const auto match =
            has_key(item) ? positions.extract(item->at(key)->scalar) : decltype(positions)::node_type()) {
      merged.list[match.mapped()] = merge_below(merged.list[match.mapped()], item, false, in_bundle);
    } else {
      merged.list.push_back(item);
    }
  }
  return std::make_shared<const Node>(std::move(merged));
}

NodePtr merge_below(const NodePtr& base, const NodePtr& over, bool top_level, bool in_bundle) {
  if (!base->is(Kind::Map) || !over->is(Kind::Map)) return over;
  Node merged = *base;
  merged.place = over->place;
  std::map<std::string_view, std::size_t> positions;
  for (const Entry& entry : base->map) positions.emplace(entry.key->scalar, positions.size());

  for (const Entry& entry : over->map) {
    const auto position = positions.find(entry.key->scalar);
    if (position == positions.end()) {
      merged.map.push_back(entry);
      continue;
    }
    NodePtr& value = merged.map[position->second].value;
    if (entry.value->is(Kind::Null)) {
      value = nullptr;
    } else if (value->kind != entry.value->kind) {
      value = entry.value;
    } else if (top_level && entry.key->scalar == "events" && value->is(Kind::List)) {
      value = appended(*value, *entry.value);
    } else if (const auto key = item_key(entry.key->scalar, in_bundle);
               !key.empty() && value->is(Kind::List)) {
      value = merge_items(*value, entry.value, key, in_bundle);
    } else {
      value = merge_below(value, entry.value, false, in_bundle);
    }
  }
  std::erase_if(merged.map, [](const Entry& entry) { return entry.value == nullptr; });
  return std::make_shared<const Node>(std::move(merged));
}

}  // namespace

NodePtr Node::at(std::string_view key) const {
  const auto found = std::ranges::find_if(map, [&](const Entry& entry) { return entry.key->scalar == key; });
  return found == map.end() ? nullptr : found->value;
}

const std::string& Node::text() const {
  if (is(Kind::Map)) reject(place, "expected text, but this is a map; put text that holds ': ' in quotes");
  if (!is(Kind::Scalar)) reject_as_not("text");
  return scalar;
}

const std::vector<NodePtr>& Node::items() const {
  if (!is(Kind::List)) reject_as_not("a list, such as [a, b] or lines that start with '- '");
  return list;
}

const std::vector<Entry>& Node::entries() const {
  if (!is(Kind::Map)) reject_as_not("a map of 'key: value' pairs");
  return map;
}

std::vector<Entry> Node::present_entries() const {
  std::vector<Entry> present = entries();
  std::erase_if(present, [](const Entry& entry) { return entry.value->is(Kind::Null); });
  return present;
}

void Node::reject_as_not(std::string_view expected) const {
  const std::string found = is(Kind::Scalar) ? in_quotes(scalar)
                            : is(Kind::Null) ? "empty"
                            : is(Kind::List) ? "a list"
                                             : "a map";
  const std::string_view fix =
      scalar.starts_with("${var.") ? "; give it a value with 'bundle: {variables: {NAME: VALUE}}'" : "";
  reject(place, fmt::format("expected {}, but this is {}{}", expected, found, fix));
}

NodePtr merge(const NodePtr& base, const NodePtr& over) { return merge_below(base, over, true, false); }

NodePtr merge_bundles(const NodePtr& base, const NodePtr& over) {
  return merge_below(base, over, false, true);
}

NodePtr scalar_node(std::string text, const Place& place) {
  return std::make_shared<const Node>(Node{.kind = Kind::Scalar, .place = place, .scalar = std::move(text)});
}

NodePtr map_node(const std::vector<std::pair<std::string, NodePtr>>& entries, const Place& place) {
  Node node{.kind = Kind::Map, .place = place};
  for (const auto& [key, value] : entries) node.map.push_back({scalar_node(key, place), value});
  return std::make_shared<const Node>(std::move(node));
}

NodePtr find_path(NodePtr node, std::initializer_list<std::string_view> keys) {
  for (const std::string_view key : keys) node = node ? node->at(key) : nullptr;
  return node && !node->is(Kind::Null) ? node : nullptr;
}

std::optional<std::string> likely_word(std::string_view word, std::span<const std::string> candidates) {
  constexpr std::size_t kLongestWord = 200;
  constexpr std::size_t kShortestPart = 4;
  if (word.empty()) return std::nullopt;
  const std::string lower = to_lower(word.substr(0, kLongestWord));
  if (auto nearest = nearest_word(lower, candidates)) return nearest;
  const auto overlaps = [&](const std::string& candidate) {
    return std::min(lower.size(), candidate.size()) >= kShortestPart &&
           (candidate.contains(lower) || lower.contains(candidate));
  };
  auto overlapping = candidates | std::views::filter(overlaps);
  return overlapping.empty() ? std::nullopt
                             : std::optional(std::ranges::min(overlapping, {}, &std::string::size));
}

std::string suggestion(std::string_view word, std::span<const std::string> candidates) {
  constexpr std::size_t kMostListed = 24;
  if (candidates.empty()) return {};
  if (const auto likely = likely_word(word, candidates))
    return fmt::format("; did you mean {}?", in_quotes(*likely));
  return fmt::format("; use one of {}{}",
                     fmt::join(candidates.first(std::min(candidates.size(), kMostListed)), ", "),
                     candidates.size() > kMostListed ? ", ..." : "");
}

void reject_unknown(const Node& name, std::string_view what, std::span<const std::string> known) {
  reject_use_of(name.text(), name.place,
                fmt::format("there is no {} {}{}", what, in_quotes(name.text()),
                            known.empty() ? "; define it first" : suggestion(name.text(), known)));
}

void doubt_names_in(const Node& node) {
  if (node.is(Kind::Scalar)) doubt(node.scalar);
  for (const NodePtr& item : node.list) doubt_names_in(*item);
  for (const auto& [key, value] : node.map) {
    doubt(key->scalar);
    doubt_names_in(*value);
  }
}

Fields::Fields(const Node& node, std::string_view what) : node_(node), what_(what) {
  std::ignore = node.entries();
}

const Node* Fields::find(std::string_view key) const {
  const NodePtr value = node_.at(key);
  return value && !value->is(Kind::Null) ? value.get() : nullptr;
}

const Node& Fields::need(std::string_view key) const {
  const Node& value = need_even_null(key);
  if (value.is(Kind::Null)) reject(value.place, fmt::format("'{}' needs a value", key));
  return value;
}

const Node& Fields::need_even_null(std::string_view key) const {
  const NodePtr value = node_.at(key);
  if (!value) reject(node_.place, fmt::format("{} needs '{}'", what_, key));
  return *value;
}

const std::vector<NodePtr>& Fields::items(std::string_view key) const {
  static const std::vector<NodePtr> none;
  const Node* list = find(key);
  return list != nullptr ? list->items() : none;
}

bool Fields::flag(std::string_view key) const {
  const Node* value = find(key);
  return value != nullptr && read_flag(*value);
}

void Fields::with(std::string_view key, const std::function<void(const Node&)>& use) const {
  if (const Node* value = find(key)) attempt([&] { use(*value); });
}

const Entry* Fields::one_of(const Keys& keys) const {
  const Entry* chosen = nullptr;
  for (const Entry& entry : node_.map) {
    if (entry.value->is(Kind::Null) || !std::ranges::contains(keys, entry.key->scalar)) continue;
    if (chosen != nullptr) {
      reject(entry.key->place, fmt::format("{} cannot have both '{}' and '{}'; keep one", what_,
                                           chosen->key->scalar, entry.key->scalar));
    }
    chosen = &entry;
  }
  return chosen;
}

}  // namespace firedrill::sim::yaml
