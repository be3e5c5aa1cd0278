#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sim/scenario/input_error.hpp"

// YAML as a tree that knows where each part was written. A scalar stays text until its reader asks for a
// type, so `NO` is a country, `1.10` a version and `010` ten.
namespace firedrill::sim::yaml {

struct Node;
using NodePtr = std::shared_ptr<const Node>;

struct Entry {
  NodePtr key;  // A scalar or null.
  NodePtr value;
};

struct Node {
  enum class Kind { Null, Scalar, List, Map };
  Kind kind = Kind::Null;
  Place place;
  std::string scalar;
  bool quoted = false;
  bool foreign = false;  // A key of a real bundle, which may mean nothing here.
  std::vector<NodePtr> list;
  std::vector<Entry> map;  // In the order written.

  [[nodiscard]] bool is(Kind other) const { return kind == other; }
  [[nodiscard]] NodePtr at(std::string_view key) const;  // Null if the key is absent.

  // Each rejects a node of another kind.
  [[nodiscard]] const std::string& text() const;
  [[nodiscard]] const std::vector<NodePtr>& items() const;
  [[nodiscard]] const std::vector<Entry>& entries() const;
  [[nodiscard]] std::vector<Entry> present_entries() const;  // Without those whose value is null.

  [[noreturn]] void reject_as_not(std::string_view expected) const;
};

// One document, with aliases and `<<` keys resolved.
NodePtr parse_file(const std::filesystem::path& file);

NodePtr parse_text(const std::string& text,
                   const std::filesystem::path& name);  // Messages give it this name.

NodePtr scalar_node(std::string text, const Place& place);
NodePtr map_node(const std::vector<std::pair<std::string, NodePtr>>& entries, const Place& place);
// The value that these keys lead to, one below the other. Null if it is absent or empty, or `node` is null.
NodePtr find_path(NodePtr node, std::initializer_list<std::string_view> keys);

// Maps merge, null deletes a key, `tasks` merge by task_key, the top level's `events` append, and other lists
// and scalars replace.
NodePtr merge(const NodePtr& base, const NodePtr& over);
// The same, and job clusters, environments and job parameters merge by their keys too.
NodePtr merge_bundles(const NodePtr& base, const NodePtr& over);

using Keys = std::vector<std::string>;

// The candidate that `word` is a misspelling of, or else the one that holds it or that it holds.
std::optional<std::string> likely_word(std::string_view word, std::span<const std::string> candidates);
// "; did you mean 'rows'?", or else "; use one of ...". Empty if there are no candidates.
std::string suggestion(std::string_view word, std::span<const std::string> candidates);

// Rejects the use of a name that is not defined: "there is no `what` 'name'; did you mean ...".
[[noreturn]] void reject_unknown(const Node& name, std::string_view what, std::span<const std::string> known);
void doubt_names_in(const Node& node);  // Of a part that could not be read. Any text in it may be a name.

// A map whose keys have been checked against its form. A key whose value is null counts as absent.
class Fields {
 public:
  Fields(const Node& node, std::string_view what);  // `what` names the map in messages.

  [[nodiscard]] const Place& place() const { return node_.place; }
  [[nodiscard]] const Node* find(std::string_view key) const;
  [[nodiscard]] const Node& need(std::string_view key) const;
  [[nodiscard]] const Node& need_even_null(std::string_view key) const;
  [[nodiscard]] const std::vector<NodePtr>& items(std::string_view key) const;  // None if it is absent.
  [[nodiscard]] bool flag(std::string_view key) const;                          // False if it is absent.
  // Calls `use` with the value, if there is one. Reading goes on after a mistake in it.
  void with(std::string_view key, const std::function<void(const Node&)>& use) const;
  // The entry of the one key among these that is given, if any. Two are an error.
  [[nodiscard]] const Entry* one_of(const Keys& keys) const;

 private:
  const Node& node_;
  std::string what_;
};

}  // namespace firedrill::sim::yaml
