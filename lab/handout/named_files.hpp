#pragma once

#include <filesystem>

#include "lab/exercise/exercise.hpp"

namespace firedrill::lab {

// Copies the programs, modules and data that `node` names to the same places below `folder` that they have
// below the exercise's own. Those that only `withheld` names stay behind, even inside a folder that is
// copied.
void copy_named_files(const Exercise& exercise, const sim::yaml::NodePtr& node,
                      const sim::yaml::NodePtr& withheld, const std::filesystem::path& folder);

}  // namespace firedrill::lab
