#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sim/platform/libraries/requirement.hpp"
#include "sim/spark/costs.hpp"

// All that can be installed, and what each runtime comes with.
namespace firedrill::sim {

struct Package {
  std::string name;  // Canonical.
  Version version;
  std::vector<Requirement> dependencies;
  std::map<std::string, std::string> files;  // By path below site-packages.
  Duration takes = costs::kInstallLibrary;
};
using PackagePtr = std::shared_ptr<const Package>;
using PackageSet = std::map<std::string, PackagePtr>;  // One version of each, by name.

// A method is written as the JVM names it: "org.example.Bytes.allocate(I)[B".
struct Jar {
  std::string name;  // "group:artifact"
  std::string version;
  std::vector<std::string> dependencies;  // Coordinates of jars that exist.
  std::vector<std::string> provides;
  std::vector<std::string> calls;
  std::map<std::string, std::string> formats;  // Data sources that it adds, and the format that each stores.

  [[nodiscard]] std::string coordinates() const { return name + ":" + version; }
};
using JarPtr = std::shared_ptr<const Jar>;
using ClassPath = std::vector<JarPtr>;

struct RuntimeImage {
  PackageSet packages;
  ClassPath jars;
};

struct Repository {
  std::map<std::string, std::vector<PackagePtr>> packages;  // By name, newest first.
  std::map<std::string, JarPtr> jars;                       // By coordinates.
  std::map<std::string, RuntimeImage> runtimes;             // The scenario's own.

  [[nodiscard]] PackagePtr find_package(const std::string& name, const Version& version) const;
  // One of the scenario's own, or a Databricks Runtime such as "15.4.x-scala2.12".
  [[nodiscard]] std::optional<RuntimeImage> find_runtime(const std::string& spark_version) const;
};

}  // namespace firedrill::sim
