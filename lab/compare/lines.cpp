#include "lab/compare/lines.hpp"

#include <algorithm>

#include "engine/base/text.hpp"

namespace firedrill::lab {
namespace {

constexpr std::size_t kMostAlignedPairs = 4'000'000;  // Beyond this, all between the common ends is changed.

}  // namespace

std::vector<std::string> line_changes(std::span<const std::string> before,
                                      std::span<const std::string> after) {
  const auto same = [&](std::size_t old_at, std::size_t new_at) {
    return trim(before[old_at]) == trim(after[new_at]);
  };
  while (!before.empty() && !after.empty() && same(0, 0)) {
    before = before.subspan(1);
    after = after.subspan(1);
  }
  while (!before.empty() && !after.empty() && same(before.size() - 1, after.size() - 1)) {
    before = before.first(before.size() - 1);
    after = after.first(after.size() - 1);
  }
  // The length of the longest common subsequence of each two tails.
  const std::size_t width = after.size() + 1;
  const bool aligns = before.size() * after.size() <= kMostAlignedPairs;
  std::vector<int> common(aligns ? (before.size() + 1) * width : 0);
  const auto tails = [&](std::size_t old_at, std::size_t new_at) {
    return aligns ? common[old_at * width + new_at] : 0;
  };
  for (std::size_t old_at = aligns ? before.size() : 0; old_at-- > 0;) {
    for (std::size_t new_at = after.size(); new_at-- > 0;) {
      common[old_at * width + new_at] = same(old_at, new_at)
                                            ? tails(old_at + 1, new_at + 1) + 1
                                            : std::max(tails(old_at + 1, new_at), tails(old_at, new_at + 1));
    }
  }

  std::vector<std::string> changes;
  for (std::size_t old_at = 0, new_at = 0; old_at < before.size() || new_at < after.size();) {
    const bool both = old_at < before.size() && new_at < after.size();
    if (both && same(old_at, new_at)) {
      ++old_at;
      ++new_at;
    } else if (both ? tails(old_at + 1, new_at) >= tails(old_at, new_at + 1) : old_at < before.size()) {
      changes.push_back(std::string("- ").append(trim(before[old_at++])));
    } else {
      changes.push_back(std::string("+ ").append(trim(after[new_at++])));
    }
  }
  return changes;
}

}  // namespace firedrill::lab
