#include <algorithm>
#include <optional>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/base/text.hpp"
#include "lab/compare/lines.hpp"
#include "lab/snapshot/snapshot.hpp"

namespace firedrill::lab {
namespace {

constexpr std::size_t kMostChangedLines = 24;
constexpr std::size_t kDeepestLine = 8;

struct SnapshotNode {
  std::string key;
  std::string line;
  std::vector<std::string> text;  // Its output or its plan.
  std::vector<SnapshotNode> children;

  [[nodiscard]] std::vector<std::string> fields() const {
    return split(std::string_view(line).substr(std::min(line.size(), key.size() + 1)), ',');
  }
};

SnapshotNode parse_section(std::string_view section) {
  SnapshotNode root;
  for (const std::string& written : split(section, '\n')) {
    const std::size_t indent = written.find_first_not_of(' ');
    if (indent == std::string::npos) continue;
    SnapshotNode* parent = &root;
    for (std::size_t depth = 0; depth < std::min(indent / 2, kDeepestLine) && !parent->children.empty();
         ++depth)
      parent = &parent->children.back();
    const std::string line = written.substr(indent);
    if (line.starts_with('>') || line.starts_with('|')) {
      parent->text.push_back(line);
    } else {
      parent->children.push_back({.key = line.substr(0, line.find(": ")), .line = line});
    }
  }
  return root;
}

// "max was 3 and is 4", for the first field that differs. One that is missing is zero.
std::string field_change(const SnapshotNode& before, const SnapshotNode& after) {
  const auto values_of = [](const SnapshotNode& node) {
    std::vector<std::pair<std::string, std::string>> values;
    for (const std::string& field : node.fields()) {
      const std::string_view text = trim(field);
      const bool is_name = values.empty() && node.key.starts_with("stage ");
      const std::size_t space = text.find(' ');
      values.emplace_back(is_name ? "name" : text.substr(0, space), is_name ? text : text.substr(space + 1));
    }
    return values;
  };
  const auto old_values = values_of(before);
  const auto new_values = values_of(after);
  const auto value_in = [](const auto& values, const std::string& name) -> std::string {
    const auto found = std::ranges::find(values, name, [](const auto& pair) { return pair.first; });
    return found == values.end() ? "0" : found->second;
  };
  for (const auto* values : {&new_values, &old_values}) {
    for (const auto& [name, value] : *values) {
      if (value_in(old_values, name) != value_in(new_values, name))
        return fmt::format("{} was {} and is {}", name, value_in(old_values, name),
                           value_in(new_values, name));
    }
  }
  return "its line differs";
}

class SectionComparer {
 public:
  void compare(const SnapshotNode& before, const SnapshotNode& after, const std::string& place,
               bool in_stage) {
    for (const std::string& change : line_changes(before.text, after.text)) note(place, change);
    std::multimap<std::string, const SnapshotNode*> unmatched;
    for (const SnapshotNode& child : before.children) unmatched.emplace(child.key, &child);
    for (const SnapshotNode& child : after.children) {
      const auto found = unmatched.lower_bound(child.key);
      const bool is_known = found != unmatched.end() && found->first == child.key;
      compare_child(is_known ? unmatched.extract(found).mapped() : nullptr, &child, place, in_stage);
    }
    for (const auto& [key, child] : unmatched) compare_child(child, nullptr, place, in_stage);
  }

  [[nodiscard]] std::string text() const {
    const std::string headline =
        first_in_stage_ ? fmt::format("first difference in a stage: {}\n", *first_in_stage_) : "";
    return headline + shown_ +
           (changed_ > kMostChangedLines
                ? fmt::format("and {} more changed lines\n", changed_ - kMostChangedLines)
                : "");
  }

 private:
  void compare_child(const SnapshotNode* before, const SnapshotNode* after, const std::string& place,
                     bool in_stage) {
    const SnapshotNode& either = after != nullptr ? *after : *before;
    const std::string inner = place.empty() ? either.key : fmt::format("{}, {}", place, either.key);
    const bool is_stage = either.key.starts_with("stage ");
    const SnapshotNode none{.key = either.key, .line = either.key + ": total 0"};
    if (before == nullptr || after == nullptr || before->line != after->line) {
      if (before != nullptr) note(place, "- " + before->line);
      if (after != nullptr) note(place, "+ " + after->line);
      if (!first_in_stage_ && is_stage && (before == nullptr || after == nullptr)) {
        first_in_stage_ = inner + (before == nullptr ? " is new" : " is gone");
      } else if (!first_in_stage_ && (is_stage || in_stage)) {
        first_in_stage_ = inner + (is_stage ? ", " : " ") +
                          field_change(before != nullptr ? *before : none, after != nullptr ? *after : none);
      }
    }
    if (before != nullptr && after != nullptr) compare(*before, *after, inner, is_stage);
  }

  void note(const std::string& place, const std::string& change) {
    if (++changed_ > kMostChangedLines) return;
    if (std::exchange(last_place_, place) != place)
      shown_ += fmt::format("in {}:\n", place.empty() ? "the scenario" : place);
    shown_ += fmt::format("  {}\n", change);
  }

  std::optional<std::string> first_in_stage_;
  std::optional<std::string> last_place_;
  std::string shown_;
  std::size_t changed_ = 0;
};

}  // namespace

std::string snapshot_changes(std::string_view stored, std::string_view actual) {
  if (stored == actual) return {};
  SectionComparer comparer;
  comparer.compare(parse_section(stored), parse_section(actual), "", false);
  const std::string text = comparer.text();
  return text.empty() ? "only the order of lines, or the space around them, differs\n" : text;
}

}  // namespace firedrill::lab
