#pragma once

#include <cstdint>
#include <expected>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "engine/runtime/stage.hpp"
#include "sim/hardware/disk.hpp"

namespace firedrill::sim {

// Which executor has the output of each map task, as Spark's MapOutputTracker knows it. The rows themselves
// stay on the host: losing an output costs the time to make it again, and nothing else.
class MapOutputs {
 public:
  // What one executor holds of the blocks that a task wants.
  struct Source {
    int executor = 0;
    int first_map = 0;
    Bytes bytes;
    std::int64_t blocks = 0;  // Not counting empty ones.
  };

  void add(const Shuffle& shuffle, int map, int executor, std::optional<Disk::File> file);
  void forget(int executor);
  void delete_unused();  // The files of shuffles that no plan refers to any more.

  [[nodiscard]] bool has(const Shuffle& shuffle, int map) const;
  [[nodiscard]] bool complete(const Shuffle& shuffle) const;
  [[nodiscard]] std::vector<int> missing(const Shuffle& shuffle) const;
  [[nodiscard]] bool any_on(int executor) const;
  // By executor. The error is a map task whose output is lost.
  [[nodiscard]] std::expected<std::vector<Source>, int> sources(const Shuffle& shuffle, ShuffleSlice slice);

 private:
  struct Location {
    int executor = 0;
    std::optional<Disk::File> file;
  };
  // Running totals over the reduce partitions of all that one executor holds, so that a reducer's cost
  // goes with the number of executors and not of map tasks.
  struct Holding {
    int first_map = 0;
    std::vector<std::int64_t> bytes_before;
    std::vector<std::int64_t> blocks_before;
  };
  struct Locations {
    std::map<int, Location> of_map;
    std::map<int, Holding> holdings;  // By executor. Made when first needed.
    std::weak_ptr<const MapOutput> in_use;
  };

  static void total_holdings(const Shuffle& shuffle, Locations& locations);

  std::map<int, Locations> shuffles_;
};

}  // namespace firedrill::sim
