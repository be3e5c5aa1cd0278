#include "sim/scenario/cluster.hpp"

#include <fmt/format.h>

#include "sim/scenario/compute/compute_reader.hpp"
#include "sim/scenario/compute/context.hpp"
#include "sim/scenario/format/format.hpp"
#include "sim/scenario/mistakes.hpp"

namespace firedrill::sim {

namespace {

yaml::NodePtr as_scenario(const std::filesystem::path& file) {
  yaml::Node root = *yaml::parse_file(file);
  if (!root.at("cluster")) {
    const auto cluster = std::make_shared<const yaml::Node>(without_key(root, "node_types"));
    std::erase_if(root.map, [](const yaml::Entry& entry) { return entry.key->scalar != "node_types"; });
    root.map.push_back({yaml::scalar_node("cluster", root.place), cluster});
  }
  return yaml::checked(std::make_shared<const yaml::Node>(std::move(root)), forms::kScenario);
}

}  // namespace

void read_cluster_file(const std::filesystem::path& file, Simulation& simulation) {
  yaml::NodePtr root;
  with_all_mistakes([&] {
    root = as_scenario(file);
    const ComputeReader reader(*root, Confinement(), simulation);
  });
  if (const auto error = startup_error(simulation.clusters.front()))
    reject(root->at("cluster")->place, *error);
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
