#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "sim/scenario/scenario.hpp"

namespace firedrill::lab {

// All of an export but its data: what real spark-submit needs to run a scenario's programs.
struct ExportPlan {
  std::map<std::filesystem::path, std::string> texts;             // By path in the folder.
  std::map<std::filesystem::path, std::filesystem::path> copies;  // Of the host's files and folders.
  std::vector<std::string> tasks;     // That have a program, each after those it needs.
  std::vector<std::string> left_out;  // What real Spark will not be put through.
};

ExportPlan plan_export(const sim::Simulation& simulation);  // Throws InputError if it has no program.

}  // namespace firedrill::lab
