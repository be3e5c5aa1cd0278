#pragma once

#include "sim/scenario/scenario.hpp"
#include "sim/scenario/user_files.hpp"

namespace firedrill::sim {

// A scenario's YAML, checked against the format and merged over the files that it extends.
struct Document {
  Document(const std::filesystem::path& file, const Confinement& confinement);

  // With the variant, the student's figures and the edit.
  [[nodiscard]] yaml::NodePtr with(const Overrides& overrides) const;

  yaml::NodePtr root;
  Outline outline;
};

}  // namespace firedrill::sim
