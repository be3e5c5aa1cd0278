#pragma once

#include <filesystem>
#include <string>
#include <vector>

// The files that `firedrill new` writes.
namespace firedrill::lab {

struct NewFile {
  std::string name;  // They lie side by side.
  std::string text;
};

NewFile starter_scenario(const std::string& name);

// The drill as it is written, comments and all, and after it a file for each of its programs. Those of its
// variants stay in the YAML, so each of these files is part of a plain run.
std::vector<NewFile> editable_copy(const std::filesystem::path& drill, const std::string& name);

}  // namespace firedrill::lab
