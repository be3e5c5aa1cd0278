#include "sim/scenario/scenario.hpp"

#include <map>
#include <ranges>

#include "engine/base/text.hpp"
#include "engine/catalog/metastore.hpp"
#include "sim/scenario/dead_events.hpp"
#include "sim/scenario/document.hpp"
#include "sim/scenario/event_reader.hpp"
#include "sim/scenario/format/format.hpp"
#include "sim/scenario/grant_reader.hpp"
#include "sim/scenario/jobs/run_count.hpp"
#include "sim/scenario/mistakes.hpp"
#include "sim/scenario/yaml/quantities.hpp"

namespace firedrill::sim {
namespace {

constexpr std::size_t kMostVariantsSearched = 32;

DataOptions read_data_options(const yaml::Fields& fields, const Overrides& overrides) {
  DataOptions options;
  fields.with("seed", [&](const yaml::Node& seed) { options.seed = yaml::read_integer(seed, 0); });
  fields.with("scale",
              [&](const yaml::Node& scale) { options.scale = yaml::read_integer(scale, 1, kMaxScale); });
  if (overrides.seed) options.seed = *overrides.seed;
  if (overrides.scale) options.scale = overrides.scale;
  return options;
}

std::vector<ExpectLine> read_expect(const yaml::Node& lines) {
  std::vector<ExpectLine> expect;
  for (const yaml::NodePtr& line : lines.items())
    attempt([&] { expect.push_back({std::string(trim(line->text())), line->place}); });
  return expect;
}

void read_clock(const yaml::Fields& fields, Simulation& simulation) {
  const auto read = [&](std::string_view key, const auto& use) {
    if (fields.find(key) != nullptr && !attempt([&] { use(*fields.find(key)); })) doubt(key);
  };
  simulation.start_micros = kDefaultStartMicros;
  read("start", [&](const yaml::Node& start) { simulation.start_micros = yaml::read_timestamp(start); });
  read("until",
       [&](const yaml::Node& until) { simulation.until = read_moment(until, simulation.start_micros); });
}

// The scenario as one of its variants has it.
struct Telling {
  Scenario scenario;
  std::map<std::string, std::string> reasons;  // By each event's place: why it never fires, or nothing.
  std::vector<Place> dead;                     // Of those that never do.
};

void read_story(const yaml::NodePtr& root, const Overrides& overrides, Telling& telling) {
  const Confinement confinement(overrides.allowed_paths);
  const yaml::Fields fields(*root, "the scenario");
  Scenario& scenario = telling.scenario;
  Simulation& simulation = scenario.simulation;
  std::vector<yaml::NodePtr> events;
  std::vector<yaml::NodePtr> then;
  fields.with("events", [&](const yaml::Node& list) { events = list.items(); });
  for (const yaml::NodePtr& action : overrides.then) then.push_back(yaml::checked(action, forms::kEvent));
  fields.with("expect", [&](const yaml::Node& lines) { scenario.expect = read_expect(lines); });

  read_clock(fields, simulation);
  DataOptions data_options = read_data_options(fields, overrides);
  simulation.options.seed = data_options.seed;
  ComputeReader compute(*root, confinement, simulation);
  simulation.conf = overrides.conf;
  simulation.files = memory_file_system([start = simulation.start_micros, elapsed = simulation.elapsed] {
    return micros_since_1970(start, Instant{*elapsed});
  });
  fields.with("access", [&](const yaml::Node& rules) { read_access(rules.items(), simulation); });

  data_options.events = events;
  std::ranges::copy(then, std::back_inserter(data_options.events));
  data_options.start_micros = simulation.start_micros;
  data_options.until = simulation.until;
  data_options.scenario = root;
  const yaml::Node* data =
      root->at("data") && root->at("data")->is(yaml::Node::Kind::Map) ? fields.find("data") : nullptr;
  const auto tables = std::make_shared<Tables>(data, data_options, confinement, simulation.files);
  for (const NamedTable& table : tables->named_tables())
    simulation.metastore->attach(table.name, table.location);
  JobReader jobs(*root, fields, confinement, overrides.programs, compute, simulation);
  EventScope scope{*tables, jobs, compute, simulation};
  simulation.events = read_events(events, then, scope);
  if (const auto* until = fields.find("until")) limit_planned_runs(simulation, until->place);
  for (const auto& [event, reason] : std::views::zip(events, reasons_never_to_fire(simulation))) {
    telling.reasons[event->place.text()] = reason;
    if (!reason.empty()) telling.dead.push_back(event->place);
  }
  add_daily_arrivals(tables, simulation);
  jobs.check_stand_ins();
  set_up_workspace(simulation, data);
  scenario.largest_weight = tables->largest_weight();
}

// The variants that are stories of their own. An exercise's others are fixes, which marking reads its own
// way.
std::vector<std::string> other_stories(const Document& document, const std::string& chosen) {
  std::vector<std::string> names{""};
  for (const VariantOutline& variant : document.outline.variants) {
    if (names.size() == kMostVariantsSearched) break;
    if (!document.root->at("exercise") ||
        yaml::find_path(document.root, {"variants", variant.name, "expect"}))
      names.push_back(variant.name);
  }
  std::erase(names, chosen);
  return names;
}

// Building every variant's data would slow each run down, so the others are read only once something is
// amiss.
Scenario read_all_stories(const Document& document, const yaml::NodePtr& root, const Overrides& overrides) {
  Telling chosen{.scenario = {.outline = document.outline}};
  attempt([&] { read_story(root, overrides, chosen); });
  if (overrides.edit || !overrides.programs.empty()) return std::move(chosen.scenario);
  // An event cannot be taken out of a base or out of one variant, so it is a mistake only if it serves none.
  std::erase_if(chosen.dead, [&](const Place& event) { return event.file != document.root->place.file; });
  for (const std::string& name : other_stories(document, overrides.variant)) {
    if (!has_mistakes() && chosen.dead.empty()) break;
    const Overrides plain{
        .variant = name, .allowed_paths = overrides.allowed_paths, .student = overrides.student};
    Telling other;
    attempt([&] { read_story(document.with(plain), plain, other); });
    std::erase_if(chosen.dead, [&](const Place& event) {
      return other.reasons.contains(event.text()) && other.reasons.at(event.text()).empty();
    });
  }
  for (const Place& event : chosen.dead)
    note_mistake(event, "this event can never fire, since " + chosen.reasons.at(event.text()));
  return std::move(chosen.scenario);
}

// For those who need no more than the YAML. If that has a mistake, the user still hears of all the others.
void with_document(const std::filesystem::path& file, const Overrides& overrides,
                   const std::function<void(const Document&, const yaml::NodePtr&)>& use) {
  with_all_mistakes([&] {
    const Document document(file, Confinement(overrides.allowed_paths));
    const yaml::NodePtr root = document.with(overrides);
    if (has_mistakes()) read_all_stories(document, root, overrides);
    use(document, root);
  });
}

}  // namespace

yaml::NodePtr load_yaml(const std::filesystem::path& file, const Overrides& overrides) {
  yaml::NodePtr merged;
  with_document(file, overrides, [&](const Document&, const yaml::NodePtr& root) { merged = root; });
  return merged;
}

Outline load_outline(const std::filesystem::path& file, const Overrides& overrides) {
  Outline outline;
  with_document(file, {.allowed_paths = overrides.allowed_paths},
                [&](const Document& document, const yaml::NodePtr&) { outline = document.outline; });
  return outline;
}

Scenario load_scenario(const std::filesystem::path& file, const Overrides& overrides) {
  std::optional<Scenario> scenario;
  with_all_mistakes([&] {
    const Document document(file, Confinement(overrides.allowed_paths));
    scenario = read_all_stories(document, document.with(overrides), overrides);
  });
  return std::move(*scenario);
}

}  // namespace firedrill::sim
