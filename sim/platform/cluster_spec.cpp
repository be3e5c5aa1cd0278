#include "sim/platform/cluster_spec.hpp"

#include <algorithm>
#include <array>
#include <ranges>
#include <vector>

#include "engine/base/error.hpp"
#include "sim/spark/settings.hpp"

namespace firedrill::sim {
namespace {

struct CatalogRow {
  std::string_view name;
  int cores;
  std::int64_t memory_mib;
  std::int64_t disk_gib;
  std::int64_t disk_mib_per_second;
  std::int64_t megabits;
  double dbu_per_hour;
  double dollars_per_hour;
};

// Sizes and rates are from the instance tables of databrickslabs/overwatch (2024 or before) and Azure's
// manuals. Azure publishes its disks' speeds; those of AWS's NVMe drives are estimates.
constexpr auto kCatalog = std::to_array<CatalogRow>({
    {"m5d.xlarge", 4, 16384, 150, 250, 10'000, 0.69, 0.226},
    {"m5d.large", 2, 8192, 75, 125, 10'000, 0.34, 0.113},
    {"m5d.2xlarge", 8, 32768, 300, 500, 10'000, 1.37, 0.452},
    {"m5d.4xlarge", 16, 65536, 600, 1000, 10'000, 2.74, 0.904},
    {"m5d.8xlarge", 32, 131072, 1200, 2000, 10'000, 5.48, 1.808},
    {"c5d.xlarge", 4, 8192, 100, 175, 10'000, 0.61, 0.192},
    {"c5d.2xlarge", 8, 16384, 200, 350, 10'000, 1.21, 0.384},
    {"c5d.4xlarge", 16, 32768, 400, 700, 10'000, 2.43, 0.768},
    {"r5d.2xlarge", 8, 65536, 300, 500, 10'000, 1.80, 0.576},
    {"i3.xlarge", 4, 31232, 950, 500, 10'000, 1, 0.312},
    {"i3.2xlarge", 8, 62464, 1900, 1000, 10'000, 2, 0.624},
    {"i3.4xlarge", 16, 124928, 3800, 2000, 10'000, 4, 1.248},
    {"i3.8xlarge", 32, 249856, 7600, 4000, 10'000, 8, 2.496},
    {"Standard_DS3_v2", 4, 14336, 28, 128, 3000, 0.75, 0.23},
    {"Standard_D4ds_v5", 4, 16384, 150, 250, 12'500, 1, 0.23},
    {"Standard_D8ds_v5", 8, 32768, 300, 500, 12'500, 2, 0.45},
    {"Standard_E8ds_v5", 8, 65536, 300, 500, 12'500, 2.75, 0.58},
});

// The heap is what Databricks leaves after the kernel, its own services and the container's headroom.
NodeType cloud_node(const CatalogRow& row) {
  return {.name = std::string(row.name),
          .cores = row.cores,
          .memory = mebibytes(row.memory_mib),
          .heap = mebibytes((row.memory_mib * 97 - 480'000) * 8 / 1000),
          .disk = {mebibytes(row.disk_mib_per_second)},
          .disk_size = gibibytes(row.disk_gib),
          .network = {Bytes{row.megabits * 125'000}},
          .dbu_per_hour = row.dbu_per_hour,
          .dollars_per_hour = row.dollars_per_hour};
}

}  // namespace

std::span<const NodeType> built_in_node_types() {
  static const auto catalog = kCatalog | std::views::transform(cloud_node) | std::ranges::to<std::vector>();
  return catalog;
}

const NodeType& default_node_type() { return built_in_node_types().front(); }

NodeType custom_node_type(std::string name, int cores, Bytes memory) {
  const NodeType& like = default_node_type();
  return {.name = std::move(name),
          .cores = cores,
          .memory = memory,
          .heap = memory.scaled(65, 100),
          .dbu_per_hour = like.dbu_per_hour * cores / like.cores,
          .dollars_per_hour = like.dollars_per_hour * cores / like.cores};
}

std::optional<std::string> startup_error(const ClusterSpec& cluster, const Conf::Entries& overrides) {
  Conf::Entries entries = overrides;
  entries.insert(cluster.spark_conf.begin(), cluster.spark_conf.end());
  try {
    Conf conf;
    for (const auto& [key, value] : entries) conf.set(key, value);
    cluster_settings(conf, cluster.driver, cluster.single_node() ? cluster.driver : cluster.worker);
    return std::nullopt;
  } catch (const SparkError& error) {
    return error.what();
  }
}

}  // namespace firedrill::sim
