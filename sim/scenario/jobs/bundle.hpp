#pragma once

#include <string>
#include <vector>

#include "sim/scenario/user_files.hpp"
#include "sim/scenario/yaml/node.hpp"

namespace firedrill::sim {

// The jobs of the bundle files that a scenario names under `include`, by key, as they would be deployed: with
// the target's changes merged in, and each ${...} filled in. `confinement` gains the scenario's folder, since
// the bundle's own paths may lead anywhere in it. What the user should know is added to `notices`.
yaml::NodePtr read_bundle_jobs(const yaml::Fields& scenario, Confinement& confinement,
                               std::vector<std::string>& notices);

}  // namespace firedrill::sim
