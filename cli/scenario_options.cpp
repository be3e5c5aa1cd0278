#include "cli/regression_commands.hpp"
#include "sim/scenario/scenario.hpp"

namespace firedrill::cli {

sim::Overrides ScenarioOptions::overrides() const {
  return {.variant = variant, .scale = scale, .allowed_paths = {allowed_paths.begin(), allowed_paths.end()}};
}

}  // namespace firedrill::cli
