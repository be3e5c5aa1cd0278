#pragma once

#include <filesystem>
#include <string>

// Like those of commands.hpp.
namespace firedrill::cli {

struct NewOptions {
  std::filesystem::path name;
  std::string drill;
};
int new_scenario(const NewOptions& options);

int schema();

}  // namespace firedrill::cli
