#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "sim/platform/simulate.hpp"
#include "sim/scenario/yaml/node.hpp"

namespace firedrill::sim {

inline constexpr std::int64_t kDefaultStartMicros = 1'704'067'200'000'000;  // 2024-01-01 00:00:00 UTC
inline constexpr std::int64_t kMaxScale = 1'000'000'000;

// What the command line may change about a scenario.
struct Overrides {
  std::string variant;
  std::vector<std::string> programs;  // Each FILE or TASK=FILE.
  std::optional<std::int64_t> scale;
  std::optional<std::int64_t> seed;
  Conf::Entries conf;
  std::vector<std::filesystem::path> allowed_paths;
  // Rewrites the scenario's YAML, once its bases and its variant are merged into it.
  std::function<yaml::NodePtr(const yaml::NodePtr&)> edit;
  std::vector<yaml::NodePtr> then;  // Actions, each taken once everything before it has ended.
  std::string student;              // Whose figures an exercise is given.
};

struct VariantOutline {
  std::string name;
  std::string about;  // Empty unless it has its own.
};

// What can be told of a scenario without building its data.
struct Outline {
  std::string title;
  std::string about;
  std::vector<VariantOutline> variants;
};

struct ExpectLine {
  std::string text;
  Place place;
};

// A scenario that is ready to be simulated, once: the run changes its store.
struct Scenario {
  Outline outline;
  std::int64_t largest_weight = 1;  // The most rows that one row of its data stands for.
  Simulation simulation;
  std::vector<ExpectLine> expect;
};

// Each throws InputError.
yaml::NodePtr load_yaml(const std::filesystem::path& file, const Overrides& overrides = {});  // All merged.
Outline load_outline(const std::filesystem::path& file, const Overrides& overrides = {});
Scenario load_scenario(const std::filesystem::path& file, const Overrides& overrides = {});

}  // namespace firedrill::sim
