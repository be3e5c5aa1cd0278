#include "cli/authoring_commands.hpp"
#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "sim/scenario/format/format.hpp"

namespace firedrill::cli {

int schema() {
  print(sim::yaml::json_schema(sim::forms::kScenario, "firedrill scenario",
                               "Data, a cluster, a program or jobs, and the faults that befall them."));
  return kSucceeded;
}

}  // namespace firedrill::cli
