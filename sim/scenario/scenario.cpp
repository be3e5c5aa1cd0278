#include "sim/scenario/scenario.hpp"

#include <fmt/format.h>

#include "engine/base/text.hpp"
#include "engine/catalog/metastore.hpp"
#include "sim/scenario/drills.hpp"
#include "sim/scenario/event_reader.hpp"
#include "sim/scenario/grant_reader.hpp"
#include "sim/scenario/jobs/run_count.hpp"
#include "sim/scenario/vary.hpp"
#include "sim/scenario/yaml/quantities.hpp"

namespace firedrill::sim {
namespace {

constexpr int kMaxExtendsDepth = 16;

// A variant has the same keys as a scenario, but for the two that bring in more.
yaml::Fields scenario_fields(const yaml::Node& node, bool is_variant) {
  yaml::Keys keys{"title",  "about",  "seed", "start",   "scale",  "python_path", "data",  "program",
                  "events", "expect", "jobs", "include", "bundle", "stand_ins",   "until", "access"};
  std::ranges::copy(ComputeReader::scenario_keys(), std::back_inserter(keys));
  if (!is_variant) keys.insert(keys.end(), {"extends", "variants", "exercise"});
  return {node, is_variant ? "a variant" : "the scenario", keys};
}

std::filesystem::path find_base(const yaml::Node& name, const Confinement& confinement) {
  const bool looks_like_a_file = name.text().find_first_of("./") != std::string::npos;
  if (looks_like_a_file) return confinement.resolve(name.text(), name.place);
  if (auto drill = find_drill(name.text())) return *drill;
  reject(name.place, fmt::format("there is no drill {}{}", in_quotes(name.text()),
                                 yaml::suggestion(name.text(), drill_names())));
}

yaml::NodePtr read_with_bases(const std::filesystem::path& file, const Confinement& confinement,
                              int depth = 0) {
  yaml::NodePtr root = yaml::parse_file(file);
  if (root->is(yaml::Node::Kind::Null))
    reject(root->place, "the file is empty; a scenario needs a 'program'");
  if (!root->is(yaml::Node::Kind::Map))
    root->reject_as_not("a scenario, with keys such as 'program' and 'data'");
  const yaml::Node* base = scenario_fields(*root, false).find("extends");
  if (base == nullptr) return root;
  if (depth == kMaxExtendsDepth) {
    reject(base->place,
           fmt::format("'extends' runs in a circle, or beyond the limit of {} files", kMaxExtendsDepth));
  }
  return yaml::merge(read_with_bases(find_base(*base, confinement), confinement, depth + 1), root);
}

std::string text_or_empty(const yaml::Node* node) {
  return node != nullptr ? std::string(trim(node->text())) : "";
}

Outline read_outline(const yaml::Node& root) {
  const yaml::Fields fields = scenario_fields(root, false);
  Outline outline{text_or_empty(fields.find("title")), text_or_empty(fields.find("about"))};
  if (const auto* variants = fields.find("variants")) {
    for (const auto& [name, variant] : variants->present_entries()) {
      if (name->text().empty() || name->text().find_first_of("\r\n") != std::string::npos) {
        name->reject_as_not("a name of one line");
      }
      outline.variants.push_back(
          {name->text(), text_or_empty(scenario_fields(*variant, true).find("about"))});
    }
  }
  return outline;
}

yaml::NodePtr with_variant(const yaml::NodePtr& root, const Outline& outline, const std::string& name) {
  if (name.empty()) return root;
  yaml::Keys names;
  for (const VariantOutline& variant : outline.variants) names.push_back(variant.name);
  const yaml::NodePtr variants = root->at("variants");
  if (std::ranges::contains(names, name)) return yaml::merge(root, variants->at(name));
  reject((variants ? variants : root)->place,
         fmt::format("there is no variant {}{}", in_quotes(name), yaml::suggestion(name, names)));
}

yaml::NodePtr overridden(const yaml::NodePtr& base, const Outline& outline, const Overrides& overrides) {
  const yaml::NodePtr root = vary_for(with_variant(base, outline, overrides.variant), overrides.student);
  return overrides.edit ? overrides.edit(root) : root;
}

DataOptions read_data_options(const yaml::Fields& fields, const Overrides& overrides) {
  DataOptions options;
  if (const auto* seed = fields.find("seed")) options.seed = yaml::read_integer(*seed, 0);
  if (const auto* scale = fields.find("scale")) options.scale = yaml::read_integer(*scale, 1, kMaxScale);
  if (overrides.seed) options.seed = *overrides.seed;
  if (overrides.scale) options.scale = overrides.scale;
  if (const auto* events = fields.find("events")) options.events = events->items();
  std::ranges::copy(overrides.then, std::back_inserter(options.events));
  return options;
}

std::vector<ExpectLine> read_expect(const yaml::Node& lines) {
  std::vector<ExpectLine> expect;
  for (const yaml::NodePtr& line : lines.items())
    expect.push_back({std::string(trim(line->text())), line->place});
  return expect;
}

}  // namespace

yaml::NodePtr load_yaml(const std::filesystem::path& file, const Overrides& overrides) {
  const yaml::NodePtr base = read_with_bases(file, Confinement(overrides.allowed_paths));
  return overridden(base, read_outline(*base), overrides);
}

Outline load_outline(const std::filesystem::path& file, const Overrides& overrides) {
  return read_outline(*read_with_bases(file, Confinement(overrides.allowed_paths)));
}

Scenario load_scenario(const std::filesystem::path& file, const Overrides& overrides) {
  const Confinement confinement(overrides.allowed_paths);
  const yaml::NodePtr base = read_with_bases(file, confinement);
  Scenario scenario{.outline = read_outline(*base)};
  const yaml::NodePtr root = overridden(base, scenario.outline, overrides);
  const yaml::Fields fields = scenario_fields(*root, false);
  DataOptions data_options = read_data_options(fields, overrides);

  Simulation& simulation = scenario.simulation;
  const yaml::Node* start = fields.find("start");
  simulation.start_micros = start != nullptr ? yaml::read_timestamp(*start) : kDefaultStartMicros;
  simulation.options.seed = data_options.seed;
  ComputeReader compute(*root, confinement, simulation);
  simulation.conf = overrides.conf;
  simulation.files = memory_file_system([start = simulation.start_micros, elapsed = simulation.elapsed] {
    return micros_since_1970(start, Instant{*elapsed});
  });

  if (const auto* until = fields.find("until"))
    simulation.until = read_moment(*until, simulation.start_micros);
  data_options.start_micros = simulation.start_micros;
  data_options.until = simulation.until;
  data_options.scenario = root;
  const auto tables =
      std::make_shared<Tables>(fields.find("data"), data_options, confinement, simulation.files);
  for (const NamedTable& table : tables->named_tables())
    simulation.metastore->attach(table.name, table.location);
  JobReader jobs(*root, fields, confinement, overrides.programs, compute, simulation);
  EventScope scope{*tables, jobs, compute, simulation};
  simulation.events = read_events(fields.items("events"), overrides.then, scope);
  if (const auto* until = fields.find("until")) limit_planned_runs(simulation, until->place);
  add_daily_arrivals(tables, simulation);
  jobs.check_stand_ins();
  if (const auto* expect = fields.find("expect")) scenario.expect = read_expect(*expect);
  read_access(fields.items("access"), simulation);
  set_up_workspace(simulation, fields.find("data"));
  scenario.largest_weight = tables->largest_weight();
  return scenario;
}

}  // namespace firedrill::sim
