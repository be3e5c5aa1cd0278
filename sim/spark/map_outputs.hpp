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
  static constexpr int kNowhere = -1;
  struct Location {
    int executor = kNowhere;
    std::optional<Disk::File> file;
  };
  struct Locations {
    std::vector<Location> of_map;
    std::size_t known = 0;
    std::map<int, int> maps_on;  // How many, by executor.
    // So that a reducer's cost goes with the executors that have something for it, and not with the map
    // tasks. Made when first needed.
    std::vector<std::vector<Source>> of_reducer;
    std::weak_ptr<const MapOutput> in_use;
  };

  static void for_each_part(const Shuffle& shuffle, const Locations& locations, ShuffleSlice slice,
                            const auto& visit);

  std::map<int, Locations> shuffles_;
};

}  // namespace firedrill::sim
