#include "lab/export/export.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/output.hpp"
#include "cli/regression_commands.hpp"
#include "lab/stored_data.hpp"
#include "sim/scenario/drills.hpp"
#include "viz/terminal/text.hpp"

namespace firedrill::cli {
namespace {

namespace fs = std::filesystem;

// The export may lie inside the folder, and must not be copied into itself.
void copy_modules(const fs::path& from, const fs::path& to, const fs::path& export_folder) {
  if (from.filename().string().starts_with('.') || from.filename() == "__pycache__" ||
      fs::equivalent(from, export_folder))
    return;
  host::make_folders(to.parent_path());
  if (fs::is_regular_file(from)) fs::copy_file(from, to);
  if (!fs::is_directory(from)) return;
  for (const fs::path& entry : fs::directory_iterator(from))
    copy_modules(entry, to / entry.filename(), export_folder);
}

}  // namespace

int export_scenario(const ExportOptions& options) {
  const fs::path& folder = options.folder;
  if (folder.empty() ||
      (fs::exists(fs::symlink_status(folder)) && !(fs::is_directory(folder) && fs::is_empty(folder))))
    throw sim::InputError(
        fmt::format("{}: an export replaces nothing; name a new or empty folder", folder.string()));
  const sim::Scenario scenario =
      sim::load_scenario(sim::find_scenario(options.scenario.name), options.scenario.overrides());
  const lab::ExportPlan plan = lab::plan_export(scenario.simulation);

  host::StagedFolder staged(folder);
  host::make_folders(staged.path() / "programs");
  lab::apply_opening_faults(scenario.simulation);
  const lab::WrittenData data = lab::write_data(*scenario.simulation.files, staged.path() / "data");
  for (const auto& [path, text] : plan.texts) write_file(staged.path() / path, text);
  for (const auto& [path, source] : plan.copies) copy_modules(source, staged.path() / path, folder);
  fs::permissions(staged.path() / "submit.sh", fs::perms::owner_exec, fs::perm_options::add);
  staged.publish();

  std::string text = fmt::format("Wrote {}, the settings and the programs of: {}\n",
                                 viz::counted(data.files, "data file"), fmt::join(plan.tasks, ", "));
  if (data.largest_weight > 1)
    text += fmt::format("The data holds 1 row in {} of the scenario's. A lower --scale writes more.\n",
                        viz::count_text(data.largest_weight));
  for (const std::string& note : plan.left_out) text += fmt::format("Left out: {}.\n", note);
  const auto inside = [&](std::string_view name) { return viz::shell_word((folder / name).string()); };
  const std::string variant =
      options.scenario.variant.empty() ? "" : " --variant " + viz::shell_word(options.scenario.variant);
  const std::string scale = options.scenario.scale ? fmt::format(" --scale {}", *options.scenario.scale) : "";
  print(viz::printable(
      text +
      fmt::format("Run it on Spark, and compare:\n  {} --master 'local[4]'\n  firedrill diff {} {}{}{}\n",
                  inside("submit.sh"), inside("events"), viz::shell_word(options.scenario.name), variant,
                  scale)));
  return kSucceeded;
}

}  // namespace firedrill::cli
