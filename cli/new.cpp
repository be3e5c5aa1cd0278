#include <fmt/format.h>

#include "cli/authoring_commands.hpp"
#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "engine/host/output.hpp"
#include "lab/authoring/new_scenario.hpp"
#include "sim/scenario/drills.hpp"
#include "viz/terminal/text.hpp"

namespace firedrill::cli {
namespace {

std::filesystem::path scenario_file_named(std::filesystem::path name) {
  if (name.filename().empty() || name.filename() == "." || name.filename() == "..")
    throw sim::InputError(fmt::format("{} does not name a file; try `firedrill new my-scenario`",
                                      sim::in_quotes(name.string())));
  return name.extension() == ".yaml" || name.extension() == ".yml" ? name : name += ".yaml";
}

std::filesystem::path drill_to_copy(const std::string& name) {
  std::filesystem::path drill =
      sim::find_drill(name).or_else([&] { return std::optional(sim::find_scenario(name)); }).value();
  if (sim::is_bundled(drill)) return drill;
  throw sim::InputError(fmt::format(
      "--from {0}: this takes a drill; to build on your own file, write 'extends: {0}'", drill.string()));
}

}  // namespace

int new_scenario(const NewOptions& options) {
  const std::filesystem::path scenario = scenario_file_named(options.name);
  const std::filesystem::path folder = scenario.parent_path();
  const std::vector<lab::NewFile> files =
      options.drill.empty() ? std::vector{lab::starter_scenario(scenario.filename())}
                            : lab::editable_copy(drill_to_copy(options.drill), scenario.filename());
  for (const lab::NewFile& file : files) {
    if (std::filesystem::exists(std::filesystem::symlink_status(folder / file.name))) {
      throw sim::InputError(
          fmt::format("{}: this exists already, so nothing was written; choose another name",
                      (folder / file.name).string()));
    }
  }
  host::StagedFolder staged(folder.empty() ? "." : folder);
  for (const auto& [name, text] : files) host::write_file(staged.path() / name, text);
  staged.publish();
  for (const lab::NewFile& file : files)
    print(viz::printable(fmt::format("Wrote {}\n", (folder / file.name).string())));
  print(viz::printable(fmt::format("Run it with: firedrill run {}\n", viz::shell_word(scenario.string()))));
  return kSucceeded;
}

}  // namespace firedrill::cli
