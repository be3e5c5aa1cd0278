#pragma once

#include <string>

#include "sim/kernel/time.hpp"

namespace firedrill::sim {

struct NodeType {
  std::string name;
  int cores = 0;
  Bytes memory;
  Bytes heap;  // Of the one executor, or driver, that runs on it.
  Rate disk{mebibytes(250)};
  Bytes disk_size = gibibytes(1024);
  Rate network = gigabits_per_second(10);
  double dbu_per_hour = 0;
  double dollars_per_hour = 0;  // For the machine, on demand.
};

}  // namespace firedrill::sim
