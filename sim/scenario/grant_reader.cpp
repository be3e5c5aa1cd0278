#include "sim/scenario/grant_reader.hpp"

#include <fmt/format.h>

#include "engine/base/text.hpp"
#include "engine/catalog/catalog.hpp"
#include "sim/record/system/system_tables.hpp"
#include "sim/scenario/mistakes.hpp"
#include "sim/scenario/yaml/quantities.hpp"

namespace firedrill::sim {
namespace {

ast::Path read_object_name(const yaml::Node& object) {
  ast::Path name;
  try {
    name = sql::parse_table_name(to_lower(object.text()));
  } catch (const SparkError&) {
    name.clear();
  }
  if (name.empty() || name.size() > 3)
    object.reject_as_not("a catalog, a schema such as main.gold, a table or a path");
  return name;
}

Grants::Rule read_rule(const yaml::Node& object, const yaml::Node& principal, bool allows,
                       const Simulation& simulation) {
  Grants::Rule rule{.principal = principal.text(), .allows = allows};
  if (rule.principal.empty()) principal.reject_as_not("the name in a job's run_as");
  if (object.text().contains('/')) {
    rule.path = simulation.files->qualify(object.text());
  } else {
    rule.name = read_object_name(object);
  }
  return rule;
}

Action read_access_change(const yaml::Node& node, const Simulation& simulation, bool allows) {
  const std::string verb = allows ? "grant" : "revoke";
  const std::string preposition = allows ? "to" : "from";
  const yaml::Fields fields(node, verb);
  const yaml::Node& object = fields.need("object");
  const Grants::Rule rule = read_rule(object, fields.need(preposition), allows, simulation);
  return action::ChangeFiles{
      fmt::format("access to {} is {} {}", object.text(), allows ? "granted to" : "revoked from",
                  rule.principal),
      [metastore = simulation.metastore, rule](Instant) { metastore->grants.add(rule); }};
}

// How long an endless stream is kept going: while anything may yet feed it or end it.
struct Horizon {
  Duration last_event{};
  Duration longest_timeout{};
};

Horizon horizon_of(const Simulation& simulation) {
  Horizon horizon{.last_event = simulation.until};
  for (const Event& event : simulation.events) {
    if (const auto* at = std::get_if<trigger::At>(&event.trigger))
      horizon.last_event = std::max(horizon.last_event, at->offset);
  }
  const auto watch = [&](const Watch& limits) {
    horizon.longest_timeout = std::max(horizon.longest_timeout, limits.timeout.value_or(Duration{}));
  };
  for (const JobSpec& job : simulation.jobs) {
    watch(job.watch);
    for (const TaskSpec& task : job.tasks) watch(task.watch);
  }
  return horizon;
}

}  // namespace

Action read_grant(const yaml::Node& node, EventScope& scope) {
  return read_access_change(node, scope.simulation, true);
}

Action read_revoke(const yaml::Node& node, EventScope& scope) {
  return read_access_change(node, scope.simulation, false);
}

void read_access(const std::vector<yaml::NodePtr>& rules, Simulation& simulation) {
  for (const yaml::NodePtr& rule : rules) {
    attempt([&] {
      const yaml::Fields fields(*rule, "an access rule");
      simulation.metastore->grants.add(read_rule(fields.need("object"), fields.need("principal"),
                                                 yaml::read_flag(fields.need("allowed")), simulation));
    });
  }
}

void set_up_workspace(Simulation& simulation, const yaml::Node* data) {
  simulation.metastore->makes_schemas_on_use = true;
  if (data != nullptr) {
    for (const auto& [place, description] : data->present_entries()) {
      if (place->text().contains('/'))
        simulation.metastore->given_locations.insert(simulation.files->qualify(place->text()));
    }
  }
  simulation.prepare_session = [horizon = horizon_of(simulation)](Session& session,
                                                                  const SessionContext& context) {
    const std::string default_format = "spark.sql.sources.default";
    if (!session.conf().entries().contains(default_format)) session.conf().set(default_format, "delta");
    const std::int64_t until =
        std::max(micros_since_1970(context.record.start_micros, Instant{horizon.last_event}),
                 micros_since_1970(session.runtime().jobs.now_micros(), Instant{horizon.longest_timeout}));
    session.conf().set("spark.firedrill.streams.until", std::to_string(until));
    session.catalog().principal = context.principal;
    session.report_backlog = context.report_backlog;
    add_system_tables(session, context.record);
  };
}

}  // namespace firedrill::sim
