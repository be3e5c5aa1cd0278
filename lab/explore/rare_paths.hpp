#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sim/record/record.hpp"

// The corners of Spark that an exploration is meant to reach. One that no seed reached is untested.
namespace firedrill::lab {

std::vector<std::string_view> all_rare_paths();
std::vector<std::string> rare_paths_of(const sim::Record& record);

}  // namespace firedrill::lab
