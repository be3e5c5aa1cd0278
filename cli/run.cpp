#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "lab/play.hpp"
#include "sim/record/json.hpp"
#include "sim/scenario/cluster.hpp"
#include "sim/scenario/drills.hpp"
#include "viz/terminal/report.hpp"

namespace firedrill::cli {

int run(const RunOptions& options) {
  const auto& [host, conf, seed, event_log] = options.simulation;
  sim::Overrides overrides{
      .variant = options.variant,
      .programs = options.programs,
      .scale = options.scale,
      .seed = seed,
      .conf = sim::read_conf_options(conf),
      .allowed_paths = {options.allowed_paths.begin(), options.allowed_paths.end()},
  };
  for (const std::string& action : options.then) overrides.then.push_back(sim::yaml::parse_text(action, "--then"));
  const lab::Played played =
      lab::play(sim::find_scenario(options.scenario), overrides, host.threads, host.python);
  write_event_log(event_log, played.record);
  print(options.json ? sim::record_json(played.record)
                     : viz::report_text(played.scenario, played.record,
                                        {options.scenario, options.variant, options.allowed_paths}));
  if (options.json) print_error(viz::failed_expectations_text(played.record));
  return played.meets_expectations() ? kSucceeded : kFailed;
}

}  // namespace firedrill::cli
