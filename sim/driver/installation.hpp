#pragma once

#include <filesystem>
#include <string>

namespace firedrill::sim {

// Where this build finds what it needs at run time. Filled in by CMake.
struct Installation {
  std::string version;
  std::filesystem::path python;           // The default interpreter.
  std::filesystem::path python_packages;  // Its site-packages: cloudpickle, pandas, pyarrow.
  std::filesystem::path client;           // Holds our `pyspark` package.
  std::filesystem::path drills;
};

const Installation& installation();

}  // namespace firedrill::sim
