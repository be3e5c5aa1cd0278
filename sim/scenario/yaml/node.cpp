#include "sim/scenario/yaml/node.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/base/text.hpp"

namespace firedrill::sim::yaml {
namespace {

using Kind = Node::Kind;

NodePtr appended(const Node& base, const Node& over) {
  Node both = base;
  both.list.insert(both.list.end(), over.items().begin(), over.items().end());
  return std::make_shared<const Node>(std::move(both));
}

NodePtr merge_below(const NodePtr& base, const NodePtr& over, bool top_level) {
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
    } else if (top_level && entry.key->scalar == "events" && value->is(Kind::List)) {
      value = appended(*value, *entry.value);
    } else {
      value = merge_below(value, entry.value, false);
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
  reject(place, fmt::format("expected {}, but this is {}", expected, found));
}

NodePtr merge(const NodePtr& base, const NodePtr& over) { return merge_below(base, over, true); }

std::string suggestion(std::string_view word, std::span<const std::string> candidates) {
  constexpr std::size_t kLongestWord = 200;
  constexpr std::size_t kMostListed = 24;
  if (candidates.empty()) return {};
  if (const auto nearest = nearest_word(word.substr(0, kLongestWord), candidates)) {
    return fmt::format("; did you mean {}?", in_quotes(*nearest));
  }
  return fmt::format("; use one of {}{}",
                     fmt::join(candidates.first(std::min(candidates.size(), kMostListed)), ", "),
                     candidates.size() > kMostListed ? ", ..." : "");
}

Fields::Fields(const Node& node, std::string_view what, const Keys& known, const Keys& planned)
    : node_(node), what_(what) {
  for (const auto& [key, value] : node.entries()) {
    if (std::ranges::contains(known, key->scalar)) continue;
    if (std::ranges::contains(planned, key->scalar)) {
      reject(key->place, fmt::format("{} is not supported yet; remove it", in_quotes(key->scalar)));
    }
    const bool lacks_space = value->is(Kind::Null) && key->scalar.contains(':');
    reject(key->place,
           fmt::format("unknown key {} in {}{}", in_quotes(key->scalar), what,
                       lacks_space ? "; put a space after the colon" : suggestion(key->scalar, known)));
  }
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
