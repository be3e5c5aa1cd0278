#pragma once

#include <string_view>

#include "sim/scenario/yaml/node.hpp"

namespace firedrill::sim {

// The scenario with each ${vary.NAME} replaced by what `exercise.vary` draws for this student.
yaml::NodePtr vary_for(const yaml::NodePtr& root, std::string_view student);

}  // namespace firedrill::sim
