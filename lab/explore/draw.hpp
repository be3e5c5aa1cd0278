#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "sim/scenario/yaml/node.hpp"

// What a seed does to a scenario.
namespace firedrill::lab {

// The smallest thing that shrinking can take away.
struct Choice {
  enum class Kind { Cluster, Setting, Fault };
  Kind kind = Kind::Fault;
  std::string key;    // Of the cluster, or of its spark_conf. Empty for a fault.
  std::string value;  // YAML. A fault is a whole event.
};
using Choices = std::vector<Choice>;

// Where the calm run gives faults something to hit.
struct Targets {
  std::vector<int> stages;
  std::int64_t first_ms = 0;  // Of the time in which stages run.
  std::int64_t last_ms = 0;
};

Choices draw_choices(std::uint64_t seed, const Targets& targets);

// Those of one kind: a list of faults, or else a map.
sim::yaml::NodePtr choices_yaml(std::span<const Choice> choices, Choice::Kind kind);

// What to merge over `scenario`, so that its shared cluster and its job clusters have the choices.
sim::yaml::NodePtr choices_overlay(std::span<const Choice> choices, const sim::yaml::NodePtr& scenario);

}  // namespace firedrill::lab
