#include "sim/scenario/yaml/build.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <yaml-cpp/emitter.h>

namespace firedrill::sim::yaml {
namespace {

constexpr std::size_t kMostPathSteps = 64;

std::string_view after_step(std::string_view path, std::string_view step) {
  return path.substr(std::min(path.size(), step.size() + 1));
}

// Keys may hold dots themselves, so the longest one that exists wins.
std::string_view first_key(const Node& map, std::string_view path) {
  if (path.starts_with("spark.")) return path;
  std::string_view key = path.substr(0, path.find('.'));
  for (const Entry& entry : map.map) {
    const std::string& known = entry.key->scalar;
    if (known.size() > key.size() && (path == known || path.starts_with(known + '.'))) key = known;
  }
  return key;
}

std::size_t position_in(const Node& list, std::string_view step, const Place& place) {
  for (std::size_t at = 0; at < list.list.size(); ++at) {
    const NodePtr key = list.list[at]->at("task_key");
    if (step == std::to_string(at) || (key && key->scalar == step)) return at;
  }
  reject(place, fmt::format("there is no item {} in a list of {}; give its position from 0, or its task_key",
                            in_quotes(step), list.list.size()));
}

bool holds_only_short_values(const Node& node, int depth) {
  const auto is_short = [&](const NodePtr& part) { return holds_only_short_values(*part, depth - 1); };
  if (node.is(Node::Kind::Scalar) || node.is(Node::Kind::Null)) return !node.scalar.contains('\n');
  return depth > 0 && node.map.size() + node.list.size() <= 3 && std::ranges::all_of(node.list, is_short) &&
         std::ranges::all_of(node.map, is_short, &Entry::value);
}

// Whether it reads back the same from below a plain `|`, where a program can be edited.
bool fits_a_block(const std::string& text) {
  const auto is_control = [](unsigned char byte) { return byte < ' ' && byte != '\n'; };
  return text.ends_with('\n') && !text.ends_with("\n\n") && text.front() != ' ' && text.front() != '\n' &&
         std::ranges::none_of(text, is_control);
}

void emit(YAML::Emitter& out, const Node& node, bool in_list) {
  if (in_list && node.is(Node::Kind::Map) && holds_only_short_values(node, 2)) out << YAML::Flow;
  switch (node.kind) {
    case Node::Kind::Null:
      out << YAML::Null;
      break;
    case Node::Kind::Scalar:
      if (fits_a_block(node.scalar)) {
        out << YAML::Literal;
      } else if (node.quoted) {
        out << YAML::DoubleQuoted;
      }
      out << node.scalar;
      break;
    case Node::Kind::List:
      out << (node.list.empty() ? YAML::Flow : YAML::Block) << YAML::BeginSeq;
      for (const NodePtr& item : node.list) emit(out, *item, true);
      out << YAML::EndSeq;
      break;
    case Node::Kind::Map:
      out << YAML::BeginMap;
      for (const auto& [key, value] : node.map) {
        emit(out << YAML::Key, *key, false);
        emit(out << YAML::Value, *value, false);
      }
      out << YAML::EndMap;
      break;
  }
}

}  // namespace

NodePtr list_node(std::vector<NodePtr> items, const Place& place) {
  return std::make_shared<const Node>(
      Node{.kind = Node::Kind::List, .place = place, .list = std::move(items)});
}

NodePtr without_keys(const NodePtr& map, std::initializer_list<std::string_view> keys) {
  Node rest = *map;
  std::erase_if(rest.map, [&](const Entry& entry) { return std::ranges::contains(keys, entry.key->scalar); });
  return std::make_shared<const Node>(std::move(rest));
}

NodePtr with_value(const NodePtr& root, std::string_view path, const NodePtr& value) {
  if (path.empty()) return value;
  if (std::cmp_greater(std::ranges::count(path, '.'), kMostPathSteps))
    reject(value->place, fmt::format("the key is over the limit of {} parts", kMostPathSteps));
  Node changed = root && !root->is(Node::Kind::Null) ? *root : *map_node({}, value->place);
  if (changed.is(Node::Kind::List)) {
    const std::string_view step = path.substr(0, path.find('.'));
    NodePtr& item = changed.list[position_in(changed, step, value->place)];
    item = with_value(item, after_step(path, step), value);
  } else if (changed.is(Node::Kind::Map)) {
    const std::string key(first_key(changed, path));
    const NodePtr below = with_value(changed.at(key), after_step(path, key), value);
    const auto entry =
        std::ranges::find(changed.map, key, [](const Entry& each) { return each.key->scalar; });
    if (entry == changed.map.end()) {
      changed.map.push_back({scalar_node(key, value->place), below});
    } else {
      entry->value = below;
    }
  } else {
    reject(value->place, fmt::format("{} is a single value, with no {} inside it", in_quotes(changed.scalar),
                                     in_quotes(path)));
  }
  return std::make_shared<const Node>(std::move(changed));
}

std::string to_yaml(const Node& node) {
  YAML::Emitter out;
  out.SetNullFormat(YAML::LowerNull);
  emit(out, node, false);
  return fmt::format("{}\n", out.c_str());
}

}  // namespace firedrill::sim::yaml
