#pragma once

#include <string>
#include <vector>

#include "engine/runtime/runtime.hpp"

namespace firedrill::lab {

// A line for each operator, indented where the tree branches. It leaves out what only wraps or projects,
// and the ids of columns and plans, which move for no reason.
std::vector<std::string> plan_lines(const PlanNode& root);

}  // namespace firedrill::lab
