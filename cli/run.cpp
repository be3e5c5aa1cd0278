#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "cli/progress_bar.hpp"
#include "cli/report.hpp"
#include "lab/play.hpp"
#include "sim/record/json.hpp"
#include "sim/scenario/cluster.hpp"
#include "sim/scenario/drills.hpp"
#include "viz/terminal/report.hpp"
#include "viz/terminal/variants.hpp"

namespace firedrill::cli {
namespace {

lab::Played play_with_progress(const RunOptions& options, const sim::Overrides& overrides) {
  ProgressBar bar;
  lab::Played played =
      lab::play(sim::find_scenario(options.scenario), overrides, options.simulation.host, bar.listener());
  if (options.no_findings) played.record.findings.clear();
  return played;
}

// "all" means every variant, unless one has that name.
std::vector<std::string> variants_to_compare(const RunOptions& options, sim::Overrides overrides) {
  if (options.variant != "all") return {};
  overrides.variant.clear();
  std::vector<std::string> names{""};
  for (const auto& variant : sim::load_outline(sim::find_scenario(options.scenario), overrides).variants)
    names.push_back(variant.name);
  return std::ranges::contains(names, "all") ? std::vector<std::string>{} : names;
}

int compare_variants(const RunOptions& options, sim::Overrides overrides,
                     const std::vector<std::string>& names) {
  const ViewOptions& view = options.view;
  if (options.json || !options.simulation.event_log.empty() || view.run || !view.task.empty() ||
      !view.stage.empty())
    throw sim::InputError("--variant all: --json, --event-log, --run, --task and --stage need one variant");
  std::deque<sim::Record> records;
  std::vector<viz::Exhibit> exhibits;
  bool all_held = true;
  for (const std::string& name : names) {
    overrides.variant = name;
    lab::Played played = play_with_progress(options, overrides);
    all_held &= played.meets_expectations();
    exhibits.push_back({&records.emplace_back(std::move(played.record)), caption_of(played.scenario, name)});
  }
  if (!view.html.empty()) write_file(view.html, viz::html_page(exhibits));
  print(viz::variants_text(exhibits, viz::output_screen()));
  return all_held ? kSucceeded : kFailed;
}

}  // namespace

sim::Overrides overrides_of(const RunOptions& options) {
  const auto& [host, conf, seed, event_log] = options.simulation;
  sim::Overrides overrides{
      .variant = options.variant,
      .programs = options.programs,
      .scale = options.scale,
      .seed = seed,
      .conf = sim::read_conf_options(conf),
      .allowed_paths = {options.allowed_paths.begin(), options.allowed_paths.end()},
  };
  overrides.student = options.student;
  for (const std::string& action : options.then)
    overrides.then.push_back(sim::yaml::parse_text(action, "--then"));
  return overrides;
}

int run(const RunOptions& options) {
  const auto& [host, conf, seed, event_log] = options.simulation;
  const sim::Overrides overrides = overrides_of(options);
  if (const auto names = variants_to_compare(options, overrides); !names.empty())
    return compare_variants(options, overrides, names);
  lab::Played played = play_with_progress(options, overrides);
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
