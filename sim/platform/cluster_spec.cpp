#include "sim/platform/cluster_spec.hpp"

#include <algorithm>
#include <vector>

#include "sim/spark/settings.hpp"

namespace firedrill::sim {
namespace {

// The heap is what Databricks leaves after the kernel, its own services and the container's headroom.
NodeType cloud_node(std::string name, int cores, std::int64_t memory_mib, std::int64_t disk_gib,
                    std::int64_t disk_mib_per_second, std::int64_t megabits) {
  return {.name = std::move(name),
          .cores = cores,
          .memory = mebibytes(memory_mib),
          .heap = mebibytes((memory_mib * 97 - 480'000) * 8 / 1000),
          .disk = {mebibytes(disk_mib_per_second)},
          .disk_size = gibibytes(disk_gib),
          .network = {Bytes{megabits * 125'000}}};
}

}  // namespace

// Azure publishes its disks' speeds. Those of AWS's NVMe drives are estimates.
std::span<const NodeType> built_in_node_types() {
  static const std::vector<NodeType> catalog{
      cloud_node("m5d.xlarge", 4, 16384, 150, 250, 10'000),
      cloud_node("m5d.2xlarge", 8, 32768, 300, 500, 10'000),
      cloud_node("c5d.2xlarge", 8, 16384, 200, 350, 10'000),
      cloud_node("r5d.2xlarge", 8, 65536, 300, 500, 10'000),
      cloud_node("i3.xlarge", 4, 31232, 950, 500, 10'000),
      cloud_node("i3.2xlarge", 8, 62464, 1900, 1000, 10'000),
      cloud_node("Standard_DS3_v2", 4, 14336, 28, 128, 3000),
      cloud_node("Standard_D4ds_v5", 4, 16384, 150, 250, 12'500),
      cloud_node("Standard_D8ds_v5", 8, 32768, 300, 500, 12'500),
      cloud_node("Standard_E8ds_v5", 8, 65536, 300, 500, 12'500),
  };
  return catalog;
}

const NodeType* find_node_type(std::string_view name) {
  const auto catalog = built_in_node_types();
  const auto found = std::ranges::find(catalog, name, &NodeType::name);
  return found == catalog.end() ? nullptr : &*found;
}

const NodeType& default_node_type() { return built_in_node_types().front(); }

NodeType custom_node_type(std::string name, int cores, Bytes memory) {
  return {.name = std::move(name), .cores = cores, .memory = memory, .heap = memory.scaled(65, 100)};
}

void validate(const ClusterSpec& cluster) {
  Conf conf;
  for (const auto& [key, value] : cluster.spark_conf) conf.set(key, value);
  cluster_settings(conf, cluster.driver, cluster.single_node() ? cluster.driver : cluster.worker);
}

}  // namespace firedrill::sim
