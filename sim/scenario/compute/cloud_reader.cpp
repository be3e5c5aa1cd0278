// Node types, pools, the cloud and scripts.
#include <algorithm>

#include <fmt/format.h>

#include "sim/scenario/compute/context.hpp"
#include "sim/scenario/format/format.hpp"
#include "sim/scenario/mistakes.hpp"
#include "sim/scenario/yaml/quantities.hpp"

namespace firedrill::sim {
namespace {

constexpr int kMaxNodeCores = 512;
constexpr double kMaxHourlyRate = 1e6;
constexpr int kMaxPoolMachines = 10'000;
constexpr Duration kShortestSpotLifetime = std::chrono::minutes(10);

NodeType read_node_type(const yaml::Entry& entry) {
  const yaml::Fields fields(*entry.value, "a node type");
  const auto cores = static_cast<int>(yaml::read_integer(fields.need("cores"), 1, kMaxNodeCores));
  NodeType type = custom_node_type(entry.key->text(), cores, yaml::read_size(fields.need("memory")));
  if (const auto* disk = fields.find("disk")) type.disk = {yaml::read_bytes_per_second(*disk)};
  if (const auto* size = fields.find("disk_size")) type.disk_size = yaml::read_size(*size);
  if (const auto* network = fields.find("network")) type.network = {yaml::read_bytes_per_second(*network)};
  if (const auto* rate = fields.find("dbu_per_hour"))
    type.dbu_per_hour = yaml::read_number(*rate, 0, kMaxHourlyRate);
  if (const auto* rate = fields.find("dollars_per_hour"))
    type.dollars_per_hour = yaml::read_number(*rate, 0, kMaxHourlyRate);
  return type;
}

PoolSpec read_pool(const yaml::Node& node, const ComputeContext& context) {
  const yaml::Fields fields(node, "a pool");
  PoolSpec pool{choose_node_type(fields.need("node_type_id"), context)};
  if (const auto* most = fields.find("max_capacity"))
    pool.capacity = yaml::read_integer(*most, 1, kMaxPoolMachines);
  if (const auto* least = fields.find("min_idle_instances")) {
    pool.min_idle = static_cast<int>(yaml::read_integer(*least, 0, pool.capacity.value_or(kMaxPoolMachines)));
  }
  if (const auto* minutes = fields.find("idle_instance_autotermination_minutes")) {
    pool.keeps_idle = std::chrono::minutes(yaml::read_integer(*minutes, 0, 10'000));
  }
  return pool;
}

CloudSpec read_cloud(const yaml::Fields& fields, const ComputeContext& context) {
  CloudSpec cloud;
  if (const auto* quota = fields.find("vcpu_quota")) cloud.vcpu_quota = yaml::read_integer(*quota, 0);
  for (const yaml::NodePtr& name : fields.items("unavailable"))
    attempt([&] { cloud.unavailable.insert(choose_node_type(*name, context).name); });
  if (const auto* roles = fields.find("roles")) {
    cloud.roles.emplace();
    for (const yaml::NodePtr& role : roles->items()) cloud.roles->insert(role->text());
  }
  if (const auto* network = fields.find("network")) {
    cloud.network =
        static_cast<CloudSpec::Network>(yaml::read_choice(*network, forms::kNetworkState.choices));
  }
  if (const auto* available = fields.find("spot_available"))
    cloud.spot_available = yaml::read_flag(*available);
  if (const auto* lifetime = fields.find("spot_lifetime")) {
    cloud.spot_lifetime = yaml::read_duration(*lifetime);
    if (cloud.spot_lifetime < kShortestSpotLifetime) lifetime->reject_as_not("a duration of 10m or more");
  }
  return cloud;
}

}  // namespace

std::vector<NodeType> read_node_types(const yaml::Node* own) {
  std::vector<NodeType> types;
  read_each_named(own, [&](const yaml::Entry& entry) { types.push_back(read_node_type(entry)); });
  std::ranges::copy(built_in_node_types(), std::back_inserter(types));
  return types;
}

const NodeType& choose_node_type(const yaml::Node& name, const ComputeContext& context) {
  yaml::Keys names;
  for (const NodeType& type : context.node_types) {
    if (type.name == name.text()) return type;
    names.push_back(type.name);
  }
  reject_use_of(name.text(), name.place,
                fmt::format("node type {} is neither built in nor under node_types{}", in_quotes(name.text()),
                            yaml::suggestion(name.text(), names)));
}

std::map<std::string, PoolSpec> read_pools(const yaml::Node* pools, const ComputeContext& context) {
  std::map<std::string, PoolSpec> read;
  read_each_named(pools, [&](const yaml::Entry& pool) {
    read.emplace(pool.key->text(), read_pool(*pool.value, context));
  });
  return read;
}

std::function<void(CloudSpec&)> read_cloud_edit(const yaml::Node& cloud, const ComputeContext& context) {
  const yaml::Fields fields(cloud, "the cloud");
  return [cloud, given = read_cloud(fields, context)](CloudSpec& spec) {
    const auto take = [&](std::string_view key, auto member) {
      if (cloud.at(key)) spec.*member = given.*member;
    };
    take("vcpu_quota", &CloudSpec::vcpu_quota);
    take("unavailable", &CloudSpec::unavailable);
    take("roles", &CloudSpec::roles);
    take("network", &CloudSpec::network);
    take("spot_available", &CloudSpec::spot_available);
    take("spot_lifetime", &CloudSpec::spot_lifetime);
  };
}

std::function<void(Script&)> read_script_edit(const yaml::Node& node) {
  const yaml::Fields fields(node, "a script");
  Script script;
  if (const auto* takes = fields.find("takes")) script.takes = yaml::read_duration(*takes);
  if (const auto* code = fields.find("exit_code"))
    script.exit_code = static_cast<int>(yaml::read_integer(*code, 0, 255));
  if (const auto* text = fields.find("stdout")) script.stdout_text = text->text();
  if (const auto* text = fields.find("stderr")) script.stderr_text = text->text();
  // A new version of a script keeps only the time that the old one took.
  return [script, keeps_time = !node.at("takes")](Script& old) {
    const Duration takes = std::exchange(old, script).takes;
    if (keeps_time) old.takes = takes;
  };
}

}  // namespace firedrill::sim
