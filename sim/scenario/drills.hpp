#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "sim/scenario/yaml/node.hpp"

namespace firedrill::sim {

// The .yaml and .yml files at any depth, by path. Hidden folders are passed over.
std::vector<std::filesystem::path> scenarios_below(const std::filesystem::path& folder);

// The drills that come with firedrill. Each is named as its file is, and its folder is its topic.
std::vector<std::filesystem::path> bundled_drills();
std::optional<std::filesystem::path> find_drill(std::string_view name);
yaml::Keys drill_names();
bool is_bundled(const std::filesystem::path& file);

// A file, or else a drill, or else NAME.yaml. Throws InputError, with the nearest drill, if it is none.
std::filesystem::path find_scenario(const std::string& name);

}  // namespace firedrill::sim
