#include "lab/handout/named_files.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "engine/host/output.hpp"
#include "sim/scenario/user_files.hpp"

namespace firedrill::lab {
namespace {

namespace fs = std::filesystem;

constexpr auto kKeysOfFiles = std::to_array<std::string_view>(
    {"file", "python_file", "notebook_path", "requirements", "python_path", "include", "extends", "from"});

struct NamedFiles {
  sim::Confinement confinement;
  std::set<fs::path> whole;
  std::set<fs::path> modules;  // Found in a folder of python_path.

  void add_named_by(const sim::yaml::Node& node, std::string_view key = "") {
    for (const sim::yaml::NodePtr& item : node.list) add_named_by(*item, key);
    for (const auto& [name, value] : node.map) add_named_by(*value, name->scalar);
    if (node.scalar.empty() || !std::ranges::contains(kKeysOfFiles, key)) return;
    if (const auto file = confinement.find_file(node.scalar, node.place)) {
      const bool holds_more =
          whole.insert(fs::canonical(*file)).second && (key == "include" || key == "extends");
      if (holds_more) add_named_by(*sim::yaml::parse_file(*file));
    } else if (key == "notebook_path") {
      for (const char* ending : {".py", ".sql", ".ipynb"})
        add_named_by(*sim::yaml::scalar_node(node.scalar + ending, node.place), "file");
    } else if ((key == "python_path" || key == "from") &&
               fs::is_directory(node.place.file->parent_path() / node.scalar)) {
      for (const fs::path& below :
           confinement.files_below(confinement.resolve(node.scalar, node.place), node.place)) {
        if (key == "from" || below.extension() == ".py")
          (key == "from" ? whole : modules).insert(fs::canonical(below));
      }
    }
  }
};

}  // namespace

void copy_named_files(const Exercise& exercise, const sim::yaml::NodePtr& node,
                      const sim::yaml::NodePtr& withheld, const fs::path& folder) {
  NamedFiles wanted{sim::Confinement(exercise.overrides.allowed_paths)};
  NamedFiles secret = wanted;
  wanted.add_named_by(*node);
  if (withheld) secret.add_named_by(*withheld);
  std::ranges::set_difference(wanted.modules, secret.whole, std::inserter(wanted.whole, wanted.whole.end()));

  const fs::path home = fs::canonical(fs::absolute(exercise.file).parent_path());
  for (const fs::path& file : wanted.whole) {
    const fs::path relative = file.lexically_relative(home);
    if (*relative.begin() == "..") {
      throw sim::InputError(
          fmt::format("{}: a handout takes only files from the exercise's own folder; move this one there",
                      file.string()));
    }
    host::make_folders((folder / relative).parent_path());
    fs::copy_file(file, folder / relative);
  }
}

}  // namespace firedrill::lab
