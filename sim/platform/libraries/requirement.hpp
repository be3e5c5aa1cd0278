#pragma once

#include <expected>
#include <string>
#include <string_view>
#include <vector>

#include "sim/platform/libraries/version.hpp"

namespace firedrill::sim {

bool is_package_name(std::string_view name);
std::string canonical_package_name(std::string_view name);  // "Table_Kit" is "table-kit".

// A line of a requirements file: "tablekit[io]>=1.4,<2; python_version >= '3.10'".
struct Requirement {
  static std::expected<Requirement, std::string> parse(std::string_view text);  // Or what is wrong.

  std::string name;  // Canonical.
  std::vector<Specifier> specifiers;
  std::string text;      // As written, without its marker.
  bool applies = true;   // Whether its marker holds for CPython 3.12 on Linux.
  bool upgrade = false;  // pip's --upgrade: what is installed is not preferred.

  [[nodiscard]] bool admits(const Version& version) const;
  [[nodiscard]] bool names_a_prerelease() const;
  bool operator==(const Requirement&) const = default;
};

}  // namespace firedrill::sim
