#pragma once

#include <vector>

#include "engine/column/batch.hpp"

namespace firedrill {

// Rows in the order of their reducers: those of reducer r are [starts[r], starts[r + 1]).
struct ShuffleChunk {
  Batch rows;
  Rows starts;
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

// The same rows, read from a mapped temp file that has no name and goes when they do.
Batch move_to_temp_file(const Batch& batch);

}  // namespace firedrill
