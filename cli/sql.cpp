#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "lab/afterwards.hpp"
#include "lab/play.hpp"
#include "sim/scenario/drills.hpp"
#include "viz/terminal/text.hpp"

namespace firedrill::cli {

int query(const SqlOptions& options) {
  const SimulationOptions& simulation = options.run.simulation;
  const lab::Played played =
      lab::play(sim::find_scenario(options.run.scenario), overrides_of(options.run), simulation.host);
  write_event_log(simulation.event_log, played.record);
  lab::Afterwards afterwards(played.scenario.simulation, played.record);
  Session& session = afterwards.session();
  print(viz::printable(session.show(session.sql(options.query), {.rows = options.limit, .truncate = 0})));
  return kSucceeded;
}

}  // namespace firedrill::cli
