#include "sim/scenario/cluster.hpp"

#include <fmt/format.h>

#include "engine/base/error.hpp"
#include "sim/scenario/yaml/quantities.hpp"

namespace firedrill::sim {
namespace {

constexpr int kMaxWorkers = 1000;
constexpr int kMaxNodeCores = 512;

NodeType read_node_type(const yaml::Entry& entry) {
  const yaml::Fields fields(*entry.value, "a node type", {"cores", "memory", "disk", "disk_size", "network"});
  const auto cores = static_cast<int>(yaml::read_integer(fields.need("cores"), 1, kMaxNodeCores));
  NodeType type = custom_node_type(entry.key->text(), cores, yaml::read_size(fields.need("memory")));
  if (const auto* disk = fields.find("disk")) type.disk = {yaml::read_bytes_per_second(*disk)};
  if (const auto* size = fields.find("disk_size")) type.disk_size = yaml::read_size(*size);
  if (const auto* network = fields.find("network")) type.network = {yaml::read_bytes_per_second(*network)};
  return type;
}

// The user's own come first, so they may redefine a built-in name.
std::vector<NodeType> known_node_types(const yaml::Node* own) {
  std::vector<NodeType> types;
  if (own != nullptr)
    std::ranges::transform(own->present_entries(), std::back_inserter(types), read_node_type);
  std::ranges::copy(built_in_node_types(), std::back_inserter(types));
  return types;
}

const NodeType& choose_node_type(const yaml::Node& name, const std::vector<NodeType>& types) {
  yaml::Keys names;
  for (const NodeType& type : types) {
    if (type.name == name.text()) return type;
    names.push_back(type.name);
  }
  reject(name.place, fmt::format("node type {} is neither built in nor under node_types{}",
                                 in_quotes(name.text()), yaml::suggestion(name.text(), names)));
}

void read_workers(const yaml::Entry& entry, ClusterSpec& spec) {
  if (entry.key->scalar == "num_workers") {
    spec.workers = static_cast<int>(yaml::read_integer(*entry.value, 0, kMaxWorkers));
    return;
  }
  const yaml::Fields range(*entry.value, "autoscale", {"min_workers", "max_workers"});
  spec.workers = static_cast<int>(yaml::read_integer(range.need("min_workers"), 1, kMaxWorkers));
  spec.max_workers = yaml::read_integer(range.need("max_workers"), spec.workers, kMaxWorkers);
}

Conf::Entries read_spark_conf(const yaml::Node& node) {
  Conf::Entries entries;
  for (const auto& [key, value] : node.present_entries()) {
    try {
      Conf().set(key->text(), value->text());
    } catch (const SparkError& error) {
      reject(value->place, error.what());
    }
    entries[key->text()] = value->text();
  }
  return entries;
}

}  // namespace

ClusterSpec read_cluster(const yaml::Node* cluster, const yaml::Node* node_types) {
  const std::vector<NodeType> types = known_node_types(node_types);
  ClusterSpec spec;
  if (cluster == nullptr) return spec;

  const yaml::Fields fields(
      *cluster, "the cluster",
      {"node_type_id", "driver_node_type_id", "num_workers", "autoscale", "spark_conf"},
      {"spark_version", "init_scripts", "libraries", "instance_pool_id", "spark_env_vars"});
  if (const auto* name = fields.find("node_type_id"))
    spec.driver = spec.worker = choose_node_type(*name, types);
  if (const auto* name = fields.find("driver_node_type_id")) spec.driver = choose_node_type(*name, types);
  if (const auto* workers = fields.one_of({"num_workers", "autoscale"})) read_workers(*workers, spec);
  if (const auto* settings = fields.find("spark_conf")) spec.spark_conf = read_spark_conf(*settings);
  if (const auto error = startup_error(spec)) reject(cluster->place, *error);
  return spec;
}

ClusterSpec read_cluster_file(const std::filesystem::path& file) {
  const yaml::NodePtr root = yaml::parse_file(file);
  const yaml::NodePtr node_types = root->at("node_types");
  if (const yaml::NodePtr cluster = root->at("cluster")) return read_cluster(cluster.get(), node_types.get());
  yaml::Node cluster = *root;
  std::erase_if(cluster.map, [&](const yaml::Entry& entry) { return entry.key->scalar == "node_types"; });
  return read_cluster(&cluster, node_types.get());
}

Conf::Entries read_conf_options(std::span<const std::string> options) {
  Conf::Entries entries;
  for (const std::string& option : options) {
    const std::size_t equals = option.find('=');
    if (equals == 0 || equals == std::string::npos) {
      throw InputError(fmt::format("--conf {}: expected KEY=VALUE", in_quotes(option)));
    }
    entries[option.substr(0, equals)] = option.substr(equals + 1);
  }
  return entries;
}

}  // namespace firedrill::sim
