#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "sim/kernel/time.hpp"

namespace firedrill::sim {

// How far a simulation has come, for someone who waits for it.
struct Progress {
  Instant now;
  double share = 0;          // Of the planned history if there is one, and else of the stage.
  std::string_view subject;  // The key of a task or a job.
  std::optional<int> stage;
};
using ProgressListener = std::function<void(const Progress&)>;

struct Record;
struct Simulation;
Record simulate(const Simulation& simulation, const ProgressListener& listener);  // As in simulate.hpp.

}  // namespace firedrill::sim
