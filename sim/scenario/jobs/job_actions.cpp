#include "sim/scenario/jobs/job_actions.hpp"

#include "sim/scenario/jobs/settings.hpp"
#include "sim/scenario/yaml/quantities.hpp"

namespace firedrill::sim {
namespace {

// JOB, or {job: JOB, parameters: {...}}.
template <class Request>
Request read_run_request(const yaml::Node& node, std::string_view action, const EventScope& scope) {
  if (node.is(yaml::Node::Kind::Scalar)) return {scope.jobs.job_named(&node, node.place)};
  const yaml::Fields fields(node, action);
  return {scope.jobs.job_named(scope.job, node.place), read_text_map(fields.find("parameters"))};
}

}  // namespace

Action read_run(const yaml::Node& node, EventScope& scope) {
  return read_run_request<action::StartRun>(node, "run", scope);
}

Action read_repair(const yaml::Node& node, EventScope& scope) {
  return read_run_request<action::Repair>(node, "repair", scope);
}

Action read_cancel(const yaml::Node& node, EventScope& scope) {
  return action::Cancel{read_run_request<action::StartRun>(node, "cancel", scope).job};
}

Action read_edit_job(const yaml::Node& node, EventScope& scope) {
  yaml::Node changes = node;
  changes.map = node.entries();
  std::erase_if(changes.map, [](const yaml::Entry& entry) { return entry.key->scalar == "job"; });
  return action::EditJob{scope.jobs.edit(scope.jobs.job_named(scope.job, node.place),
                                         std::make_shared<const yaml::Node>(std::move(changes)))};
}

Action read_flaky(const yaml::Node& node, EventScope& scope) {
  const yaml::Fields fields(node, "flaky");
  const yaml::Node* task = fields.find("task") != nullptr ? fields.find("task") : scope.task;
  const yaml::Node* error = fields.find("error");
  action::Flaky flaky{.job = scope.jobs.job_named(scope.job, node.place, task),
                      .probability = yaml::read_fraction(fields.need("probability")),
                      .error = error != nullptr ? error->text() : "connection reset"};
  if (task != nullptr) flaky.task = scope.jobs.task_named(*task, flaky.job);
  return flaky;
}

}  // namespace firedrill::sim
