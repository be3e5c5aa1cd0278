#include <map>
#include <sstream>

#include <fmt/format.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include "sim/scenario/mistakes.hpp"
#include "sim/scenario/user_files.hpp"
#include "sim/scenario/yaml/node.hpp"
#include "sim/scenario/yaml/syntax_error.hpp"

namespace firedrill::sim::yaml {
namespace {

constexpr std::size_t kMaxNesting = 64;
// Both count what aliases stand for, as if it were written out.
constexpr std::int64_t kMaxValues = 200'000;
constexpr std::int64_t kMaxExpandedBytes = std::int64_t{16} << 20;

bool is_merge_key(const Node& key) { return key.scalar == "<<" && !key.quoted; }

// Pairs up keys and values. A map's own keys win over merged ones, and earlier merged maps over later.
std::vector<Entry> paired(const std::vector<NodePtr>& parts) {
  std::map<std::string_view, int> lines;
  std::vector<Entry> written;
  for (std::size_t at = 0; at < parts.size(); at += 2) {
    const Node& key = *parts[at];
    const Node& value = *parts[at + 1];
    if (key.is(Node::Kind::List) || key.is(Node::Kind::Map)) {
      reject(
          key.place,
          "a key must be plain text; put text that starts with { or [, such as a {{reference}}, in quotes");
    }
    if (const auto [first, is_new] = lines.emplace(key.scalar, key.place.line); is_new) {
      written.push_back({parts[at], parts[at + 1]});
    } else if (key.scalar != "000" || !value.is(Node::Kind::Null)) {  // {rows: 1,000,000} is one mistake.
      note_mistake(key.place, fmt::format("duplicate key {}, first given on line {}; keep one",
                                          in_quotes(key.scalar), first->second));
      doubt_names_in(value);
    }
  }
  std::vector<Entry> entries;
  for (const auto& [key, value] : written) {
    if (!is_merge_key(*key)) {
      entries.push_back({key, value});
      continue;
    }
    for (const NodePtr& source : value->is(Node::Kind::List) ? value->list : std::vector{value}) {
      for (const Entry& entry : source->entries()) {
        if (lines.emplace(entry.key->scalar, 0).second) entries.push_back(entry);
      }
    }
  }
  return entries;
}

class TreeBuilder final : public YAML::EventHandler {
 public:
  explicit TreeBuilder(Place start) : start_(std::move(start)) {}

  [[nodiscard]] const NodePtr& root() const { return root_; }
  [[nodiscard]] Place place_of(const YAML::Mark& mark) const {
    return {start_.file, std::max(mark.line, 0) + 1, std::max(mark.column, 0) + 1};
  }

  void OnDocumentStart(const YAML::Mark& mark) override {
    if (root_) reject(place_of(mark), "a second YAML document starts here; a file holds only one");
  }
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    Place place = place_of(mark);
    // The parser marks a missing value at the next token, which may be lines away.
    if (!open_.empty() && open_.back().node.is(Node::Kind::Map) && open_.back().node.list.size() % 2 == 1) {
      place = open_.back().node.list.back()->place;
    }
    add({std::make_shared<const Node>(Node{.place = std::move(place)})}, anchor);
  }
  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    check_tag(mark, tag);
    Node node{.kind = Node::Kind::Scalar, .place = place_of(mark), .scalar = value, .quoted = tag != "?"};
    add({.node = std::make_shared<const Node>(std::move(node)), .bytes = std::ssize(value)}, anchor);
  }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) reject(place_of(mark), "this alias stands inside the value that it names");
    check_nesting(mark, found->second.depth);
    add(found->second, YAML::NullAnchor);
  }
  void OnSequenceStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open(Node::Kind::List, mark, tag, anchor);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open(Node::Kind::Map, mark, tag, anchor);
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

 private:
  struct Subtree {
    NodePtr node;
    std::int64_t values = 1;
    std::int64_t bytes = 0;
    std::size_t depth = 0;
  };
  struct Unfinished {
    Node node;  // A map's keys and values alternate in its list.
    YAML::anchor_t anchor;
    Subtree size;
  };

  void check_tag(const YAML::Mark& mark, const std::string& tag) const {
    if (tag.empty() || tag == "?" || tag == "!" || tag == "tag:yaml.org,2002:str") return;
    reject(place_of(mark),
           fmt::format("YAML tags such as {} are not supported; put text that starts with ! in quotes",
                       in_quotes(tag)));
  }
  void check_nesting(const YAML::Mark& mark, std::size_t more) const {
    if (open_.size() + more <= kMaxNesting) return;
    reject(place_of(mark), fmt::format("nesting is over the limit of {} levels", kMaxNesting));
  }

  void open(Node::Kind kind, const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor) {
    check_tag(mark, tag);
    check_nesting(mark, 1);
    open_.push_back(
        {.node = {.kind = kind, .place = place_of(mark)}, .anchor = anchor, .size = {.depth = 1}});
  }
  void close() {
    auto [node, anchor, subtree] = std::move(open_.back());
    open_.pop_back();
    if (node.is(Node::Kind::Map)) node.map = paired(std::exchange(node.list, {}));
    subtree.node = std::make_shared<const Node>(std::move(node));
    add(subtree, anchor);
  }

  void add(const Subtree& child, YAML::anchor_t anchor) {
    if (anchor != YAML::NullAnchor) anchors_[anchor] = child;
    if (open_.empty()) {
      root_ = child.node;
      return;
    }
    Unfinished& parent = open_.back();
    parent.node.list.push_back(child.node);
    parent.size.values += child.values;
    parent.size.bytes += child.bytes;
    parent.size.depth = std::max(parent.size.depth, child.depth + 1);
    if (parent.size.values > kMaxValues || parent.size.bytes > kMaxExpandedBytes) {
      reject(parent.node.place,
             fmt::format("with its aliases written out, this is over the limit of {} values or 16 MiB",
                         kMaxValues));
    }
  }

  Place start_;
  NodePtr root_;
  std::vector<Unfinished> open_;
  std::map<YAML::anchor_t, Subtree> anchors_;
};

}  // namespace

NodePtr parse_file(const std::filesystem::path& file) { return parse_text(read_user_text(file), file); }

NodePtr parse_text(const std::string& text, const std::filesystem::path& name) {
  // The parser lets an unclosed quote swallow the rest of the file, unless that ends within a line.
  std::istringstream stream(text.ends_with('\n') ? text + '#' : text);
  TreeBuilder builder(Place::start_of(name));
  try {
    YAML::Parser parser(stream);
    while (parser.HandleNextDocument(builder)) {
    }
  } catch (const YAML::Exception& error) {
    reject_syntax(text, builder.place_of(error.mark), error.msg);
  }
  return builder.root() ? builder.root() : std::make_shared<const Node>(Node{.place = Place::start_of(name)});
}

}  // namespace firedrill::sim::yaml
