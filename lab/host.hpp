#pragma once

#include <filesystem>

namespace firedrill::lab {

// How this machine runs a scenario. No result depends on it.
struct Host {
  int threads = 1;
  std::filesystem::path python;  // Empty for the installation's.
  bool sandbox = true;
};

}  // namespace firedrill::lab
