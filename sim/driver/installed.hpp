#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

namespace firedrill::sim {

// What a cluster adds to the Python processes of a program. None of it touches the host's disk.
struct Installed {
  struct Package {
    std::string folder;  // The site-packages that it appears to be in.
    std::string name;
    std::string version;
    std::shared_ptr<const std::map<std::string, std::string>> files;  // By path below the folder.
  };
  struct DataSource {
    std::string stores;  // A built-in format.
    std::string error;   // What the JVM throws when it is used, if anything.
  };

  std::vector<Package> packages;  // In the order of sys.path.
  std::map<std::string, DataSource> data_sources;
  std::map<std::string, std::string> variables;  // Of the environment.
};

}  // namespace firedrill::sim
