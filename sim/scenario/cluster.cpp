#include "sim/scenario/cluster.hpp"

#include <fmt/format.h>

#include "sim/scenario/compute/compute_reader.hpp"
#include "sim/scenario/compute/context.hpp"

namespace firedrill::sim {

void read_cluster_file(const std::filesystem::path& file, Simulation& simulation) {
  yaml::Node root = *yaml::parse_file(file);
  if (!root.at("cluster")) {
    const auto cluster = std::make_shared<const yaml::Node>(without_key(root, "node_types"));
    std::erase_if(root.map, [](const yaml::Entry& entry) { return entry.key->scalar != "node_types"; });
    root.map.push_back({yaml::scalar_node("cluster", root.place), cluster});
  }
  const ComputeReader reader(root, Confinement(), simulation);
  if (const auto error = startup_error(simulation.clusters.front()))
    reject(root.at("cluster")->place, *error);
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
