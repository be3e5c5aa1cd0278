#pragma once

#include <string>
#include <vector>

#include "sim/platform/libraries/requirement.hpp"

namespace firedrill::sim {

// Something that a cluster, a task or a notebook asks to have installed.
struct Library {
  enum class Kind { Python, Jar, Other };
  Kind kind = Kind::Python;
  Requirement requirement;  // A jar's name is "group:artifact" and its text the whole coordinates.
  std::string source;       // The requirements file, wheel or jar that it was named by, if any.
  bool notebook_scoped = false;
  bool assumed = false;  // If the scenario does not describe it, it is skipped rather than not found.

  bool operator==(const Library&) const = default;
};

}  // namespace firedrill::sim
