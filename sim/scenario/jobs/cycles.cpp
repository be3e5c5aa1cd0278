#include "sim/scenario/jobs/cycles.hpp"

#include <algorithm>
#include <functional>
#include <ranges>

namespace firedrill::sim {
namespace {

std::vector<std::string> find_cycle(const std::map<std::string, std::vector<std::string>>& edges) {
  std::vector<std::string> path;
  std::map<std::string, bool> finished;  // False while a node is on the path.
  const std::function<bool(const std::string&)> leads_round = [&](const std::string& node) {
    const auto [state, is_new] = finished.emplace(node, false);
    if (state->second) return false;
    path.push_back(node);
    if (!is_new || std::ranges::any_of(edges.at(node), std::cref(leads_round))) return true;
    path.pop_back();
    state->second = true;
    return false;
  };
  if (!std::ranges::any_of(std::views::keys(edges), std::cref(leads_round))) return {};
  return {std::ranges::find(path, path.back()), path.end()};
}

}  // namespace

std::vector<std::vector<std::string>> find_cycles(std::map<std::string, std::vector<std::string>> edges) {
  std::vector<std::vector<std::string>> cycles;
  for (std::vector<std::string> cycle; !(cycle = find_cycle(edges)).empty();) {
    for (const std::string& node : cycles.emplace_back(cycle)) edges.at(node).clear();
  }
  return cycles;
}

}  // namespace firedrill::sim
