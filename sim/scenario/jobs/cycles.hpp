#pragma once

#include <map>
#include <string>
#include <vector>

namespace firedrill::sim {

// Cycles that share no node, each with its first node again at the end. Edges lead to nodes that exist.
std::vector<std::vector<std::string>> find_cycles(std::map<std::string, std::vector<std::string>> edges);

}  // namespace firedrill::sim
