#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "cli/report.hpp"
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
  const viz::Caption caption = caption_of(played.scenario, options.variant);
  write_page(options.view.html, played.record, caption);
  if (options.json) {
    print(sim::record_json(played.record));
    print_error(viz::failed_expectations_text(played.record));
  } else {
    print_report(played.record, caption, options.view, &played.scenario.outline);
  }
  return played.meets_expectations() ? kSucceeded : kFailed;
}

}  // namespace firedrill::cli
