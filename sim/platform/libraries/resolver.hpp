#pragma once

#include <expected>

#include "sim/platform/libraries/repository.hpp"

namespace firedrill::sim {

// Chooses a version of each package that is wanted or depended on, as pip does: what is installed if it will
// do, else the newest, going back on a choice that leads to a conflict. The error is what pip would print.
std::expected<PackageSet, std::string> resolve_packages(const std::vector<Requirement>& wanted,
                                                        const PackageSet& installed,
                                                        const Repository& repository);

}  // namespace firedrill::sim
