#include "sim/scenario/compute/node_faults.hpp"

#include "sim/scenario/yaml/quantities.hpp"

namespace firedrill::sim {
namespace {

constexpr int kMaxExecutorId = 1'000'000;

// An executor's id may be that of a replacement, so only the run can tell whether it exists.
int read_index(const yaml::Node& node) {
  return static_cast<int>(yaml::read_integer(node, 0, kMaxExecutorId));
}

// N, or {executor: N, cluster: KEY}.
int read_victim(const yaml::Node& node, std::string_view action, const std::string& key) {
  return read_index(node.is(yaml::Node::Kind::Map) ? yaml::Fields(node, action).need(key) : node);
}

Action strike_at(decltype(action::Strike::fault) fault, const EventScope& scope) {
  return action::Strike{fault, scope.cluster != nullptr ? scope.jobs.cluster_named(*scope.cluster) : ""};
}

}  // namespace

Action read_kill_executor(const yaml::Node& node, EventScope& scope) {
  return strike_at(action::KillExecutor{read_victim(node, "kill_executor", "executor")}, scope);
}

Action read_lose_node(const yaml::Node& node, EventScope& scope) {
  return strike_at(action::LoseNode{read_victim(node, "lose_node", "node")}, scope);
}

Action read_slow_node(const yaml::Node& node, EventScope& scope) {
  const yaml::Fields fields(node, "slow_node");
  return strike_at(action::SlowNode{read_index(fields.need("executor")),
                                    yaml::read_number(fields.need("factor"), 1, 1000)},
                   scope);
}

Action read_fill_disk(const yaml::Node& node, EventScope& scope) {
  const yaml::Fields fields(node, "fill_disk");
  const yaml::Node* leave = fields.find("leave");
  return strike_at(action::FillDisk{read_index(fields.need("executor")),
                                    leave != nullptr ? yaml::read_size(*leave) : Bytes{}},
                   scope);
}

Action read_partition_network(const yaml::Node& node, EventScope& scope) {
  const yaml::Fields fields(node, "partition_network");
  return strike_at(
      action::PartitionNetwork{read_index(fields.need("executor")), yaml::read_duration(fields.need("for"))},
      scope);
}

}  // namespace firedrill::sim
