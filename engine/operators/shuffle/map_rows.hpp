#pragma once

#include <vector>

#include "engine/rows/packed_rows.hpp"
#include "engine/runtime/stage.hpp"

namespace firedrill {

// Rows in the order of their reducers. Those of reducers[i] are [starts[i], starts[i + 1]).
struct ShuffleChunk {
  PackedRows rows;
  Rows reducers;  // Only those that have rows.
  Rows starts;

  // The first place in `reducers` of this one or a later one.
  [[nodiscard]] std::size_t place_of(int reducer) const;
};

// What a map task wrote. A reducer's block is its rows of each chunk in turn, so a block needs no object
// of its own. Once the map tasks of the process hold more than a budget, further chunks go to temp files.
struct MapRows {
  MapRows() = default;
  MapRows(const MapRows&) = delete;
  MapRows& operator=(const MapRows&) = delete;
  ~MapRows();

  void add(ShuffleChunk chunk);
  [[nodiscard]] const std::vector<ShuffleChunk>& chunks() const { return chunks_; }

 private:
  std::vector<ShuffleChunk> chunks_;
  std::int64_t bytes_in_memory_ = 0;
};

// The same bytes, read from a mapped temp file that has no name and goes when they do.
Buffer copy_to_temp_file(std::span<const std::byte> bytes);

// Map by map, and within a map reducer by reducer. All map tasks have committed.
std::vector<PackedRows::Range> ranges_of(const Shuffle& shuffle, const ShuffleSlice& slice);

}  // namespace firedrill
