#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "sim/driver/driver.hpp"
#include "sim/scenario/user_files.hpp"

namespace firedrill::sim {

// A workspace names its notebooks without their extension.
std::optional<std::filesystem::path> find_notebook(const std::string& path, const Place& place,
                                                   const Confinement& confinement);

// Gives a program its cells if it is a notebook: Databricks' source format, or an .ipynb file, whose source
// becomes the text of its code cells. %run looks beside the file that `place` is in.
void read_cells(Program& program, const Place& place, const Confinement& confinement);

}  // namespace firedrill::sim
