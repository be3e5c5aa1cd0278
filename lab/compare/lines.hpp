#pragma once

#include <span>
#include <string>
#include <vector>

#include "engine/runtime/runtime.hpp"

namespace firedrill::lab {

// The lines that only `before` has, after "- ", and those that only `after` has, after "+ ". Indentation
// is neither compared nor kept.
std::vector<std::string> line_changes(std::span<const std::string> before,
                                      std::span<const std::string> after);

// A line for each operator, indented where the tree branches. It leaves out what only wraps or projects,
// and the ids of columns and plans, which move for no reason.
std::vector<std::string> plan_lines(const PlanNode& root);

}  // namespace firedrill::lab
