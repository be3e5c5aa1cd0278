#pragma once

#include <vector>

#include "sim/record/record.hpp"

namespace firedrill::sim {

// What a cluster's DBUs are sold as.
struct Sku {
  std::string_view name;
  std::string_view product;
  double dollars_per_dbu = 0;
};
std::span<const Sku> skus();
const Sku& sku_of(const ClusterRecord& cluster);

struct Charge {
  double dbus = 0;
  double dollars = 0;  // For the DBUs and the machines.
};

// A job cluster's whole life belongs to its run. A shared one's time is split evenly among the runs that
// use it at each moment, so its idle time belongs to none.
std::vector<Charge> run_costs(const Record& record);  // One for each run.

Instant last_moment(const Record& record);  // Nodes that were never released count up to it.

}  // namespace firedrill::sim
