#pragma once

#include <span>
#include <string>
#include <vector>

namespace firedrill::lab {

// The lines that only `before` has, after "- ", and those that only `after` has, after "+ ". Indentation
// is neither compared nor kept.
std::vector<std::string> line_changes(std::span<const std::string> before,
                                      std::span<const std::string> after);

}  // namespace firedrill::lab
