#pragma once

#include "cli/commands.hpp"

namespace firedrill::sim {
struct Overrides;
}

// The commands that simulate a scenario many times, compare simulations, or take one to real Spark.
namespace firedrill::cli {

struct ScenarioOptions {
  HostOptions host;
  std::string name;
  std::string variant;
  std::optional<std::int64_t> scale;
  std::vector<std::string> allowed_paths;

  [[nodiscard]] sim::Overrides overrides() const;
};

struct ExploreOptions {
  ScenarioOptions scenario;
  std::int64_t seeds = 100;
  std::int64_t first_seed = 0;
  std::string shard = "1/1";
  std::int64_t timeout = 300;  // Seconds.
  std::filesystem::path out = ".";
  bool replay = false;
  bool json = false;
};
int explore(const ExploreOptions& options);

struct DiffOptions {
  ScenarioOptions before;  // Its variant is for the other side.
  std::string after;
  std::string runs;
  bool json = false;
};
int diff(const DiffOptions& options);

struct SweepOptions {
  ScenarioOptions scenario;
  std::vector<std::string> vary;
  std::string format = "table";
  std::filesystem::path plot;
};
int sweep(const SweepOptions& options);

struct ExportOptions {
  ScenarioOptions scenario;
  std::filesystem::path folder;
};
int export_scenario(const ExportOptions& options);

}  // namespace firedrill::cli
