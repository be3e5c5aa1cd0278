#include "sim/scenario/drills.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "engine/base/text.hpp"
#include "sim/driver/installation.hpp"

namespace firedrill::sim {

std::vector<std::filesystem::path> scenarios_below(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> files;
  for (std::filesystem::recursive_directory_iterator walk(folder), end; walk != end; ++walk) {
    const std::filesystem::path& path = walk->path();
    if (path.filename().string().starts_with('.')) {
      walk.disable_recursion_pending();
    } else if ((path.extension() == ".yaml" || path.extension() == ".yml") && walk->is_regular_file()) {
      files.push_back(path);
    }
  }
  std::ranges::sort(files);
  return files;
}

std::vector<std::filesystem::path> bundled_drills() { return scenarios_below(installation().drills); }

std::optional<std::filesystem::path> find_drill(std::string_view name) {
  for (const std::filesystem::path& drill : bundled_drills()) {
    if (drill.stem() == name) return drill;
  }
  return std::nullopt;
}

bool is_bundled(const std::filesystem::path& file) {
  return std::filesystem::weakly_canonical(file).string().starts_with(
      (std::filesystem::weakly_canonical(installation().drills) / "").string());
}

yaml::Keys drill_names() {
  yaml::Keys names;
  for (const std::filesystem::path& drill : bundled_drills()) names.push_back(drill.stem().string());
  return names;
}

std::filesystem::path find_scenario(const std::string& name) {
  std::error_code ignored;
  if (std::filesystem::is_regular_file(name, ignored)) return name;
  if (auto drill = find_drill(name)) return *drill;
  if (std::filesystem::is_regular_file(name + ".yaml", ignored)) return name + ".yaml";
  const auto nearest = nearest_word(name, drill_names());
  throw InputError(fmt::format(
      "{}: no such scenario file or drill; {}", name,
      nearest ? fmt::format("did you mean '{}'?", *nearest) : "`firedrill list` shows the drills"));
}

}  // namespace firedrill::sim
