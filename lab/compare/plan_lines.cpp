#include "lab/compare/plan_lines.hpp"

#include <algorithm>
#include <array>

#include "engine/base/text.hpp"

namespace firedrill::lab {
namespace {

constexpr auto kSilentOperators = std::to_array<std::string_view>(
    {"AdaptiveSparkPlan", "BroadcastQueryStage", "ColumnarToRow", "InputAdapter", "Project",
     "ResultQueryStage", "ShuffleQueryStage", "TableCacheQueryStage", "WholeStageCodegen", "WriteFiles"});

std::string without_ids(std::string_view text) {
  std::string plain;
  for (std::size_t at = 0; at < text.size();) {
    const std::string_view rest = text.substr(at);
    if (rest.starts_with(", [plan_id=") || rest.starts_with(", [id=")) {
      at = std::min(text.find(']', at), text.size()) + 1;
    } else if (rest.size() > 1 && rest[0] == '#' && rest[1] >= '0' && rest[1] <= '9') {
      at = std::min(text.find_first_not_of("0123456789", at + 1), text.size());
      if (text.substr(at).starts_with('L')) ++at;
    } else {
      plain += text[at++];
    }
  }
  return plain;
}

// A scan's line is mostly about its files. What it reads and what it skips are what a plan decides.
std::string without_file_details(std::string text) {
  for (const auto& [from, to] :
       {std::pair{" Batched: ", " PartitionFilters: "}, std::pair{", ReadSchema: ", "\n"}}) {
    const std::size_t begin = text.find(from);
    if (begin != std::string::npos) text.erase(begin, text.find(to, begin) - begin);
  }
  return text;
}

void add_plan_lines(const PlanNode& node, std::size_t depth, std::vector<std::string>& lines) {
  if (!std::ranges::any_of(kSilentOperators,
                           [&](std::string_view name) { return node.name.starts_with(name); })) {
    const std::string text = without_file_details(without_ids(node.text));
    lines.push_back(std::string(2 * depth, ' ').append(trim(text)));
  }
  for (const PlanNode& child : node.children)
    add_plan_lines(child, depth + (node.children.size() > 1 ? 1 : 0), lines);
}

}  // namespace

std::vector<std::string> plan_lines(const PlanNode& root) {
  std::vector<std::string> lines;
  add_plan_lines(root, 0, lines);
  return lines;
}

}  // namespace firedrill::lab
