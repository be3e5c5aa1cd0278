#include <algorithm>

#include "engine/operators/shuffle/map_rows.hpp"
#include "engine/rows/sort_rows.hpp"

namespace firedrill {

// For each reducer, the rows that each map wrote for it.
struct MapsByReducer {
  struct Part {
    PackedRows::Range rows;
    int map;
    bool is_only_chunk;
  };

  explicit MapsByReducer(const Shuffle& shuffle) {
    std::vector<Part> by_map;
    Rows reducers;
    for (int map = 0; map < std::ssize(shuffle.outputs); ++map) {
      FD_CHECK(shuffle.outputs[map] != nullptr);
      const std::vector<ShuffleChunk>& chunks = shuffle.outputs[map]->rows->chunks();
      for (const ShuffleChunk& chunk : chunks) {
        reducers.append_range(chunk.reducers);
        for (std::size_t at = 0; at < chunk.reducers.size(); ++at)
          by_map.push_back({{&chunk.rows, chunk.starts[at], chunk.starts[at + 1]}, map, chunks.size() == 1});
      }
    }
    Buckets buckets = bucket_rows(reducers, shuffle.reducers);
    parts.reserve(by_map.size());
    for (const RowIndex part : buckets.rows) parts.push_back(by_map[part]);
    starts = std::move(buckets.starts);
  }

  std::vector<Part> parts;
  Rows starts;
};

std::size_t ShuffleChunk::place_of(int reducer) const {
  return std::ranges::lower_bound(reducers, reducer) - reducers.begin();
}

std::vector<PackedRows::Range> ranges_of(const Shuffle& shuffle, const ShuffleSlice& slice) {
  std::call_once(shuffle.indexed, [&] { shuffle.index = std::make_shared<MapsByReducer>(shuffle); });
  const auto& [all, starts] = *shuffle.index;
  std::span parts(all.begin() + starts[slice.reduce_begin], all.begin() + starts[slice.reduce_end]);
  std::vector<MapsByReducer::Part> by_map;
  if (!std::ranges::is_sorted(parts, {}, &MapsByReducer::Part::map)) {
    by_map.assign(parts.begin(), parts.end());
    std::ranges::stable_sort(by_map, {}, &MapsByReducer::Part::map);
    parts = by_map;
  }
  std::vector<PackedRows::Range> ranges;
  ranges.reserve(parts.size());
  for (const auto& [rows, map, is_only_chunk] : parts) {
    if (map < slice.map_begin || map >= slice.map_end) continue;
    if (is_only_chunk && !ranges.empty() && ranges.back().from == rows.from) {
      ranges.back().end = rows.end;
    } else {
      __builtin_prefetch(rows.from);
      ranges.push_back(rows);
    }
  }
  return ranges;
}

}  // namespace firedrill
