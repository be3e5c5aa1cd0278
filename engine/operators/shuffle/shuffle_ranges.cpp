#include <algorithm>
#include <ranges>

#include "engine/operators/shuffle/map_rows.hpp"
#include "engine/rows/sort_rows.hpp"

namespace firedrill {

// For each reducer, the maps that wrote rows for it.
struct MapsByReducer {
  explicit MapsByReducer(const Shuffle& shuffle) {
    Rows writers;
    Rows reducers;
    for (int map = 0; map < std::ssize(shuffle.outputs); ++map) {
      FD_CHECK(shuffle.outputs[map] != nullptr);
      for (const ShuffleBlock& block : shuffle.outputs[map]->blocks) reducers.push_back(block.reducer);
      writers.resize(reducers.size(), map);
    }
    maps = bucket_rows(reducers, shuffle.reducers);
    for (RowIndex& block : maps.rows) block = writers[block];
  }

  Buckets maps;
};

namespace {

Rows maps_to_read(const Shuffle& shuffle, const ShuffleSlice& slice) {
  std::call_once(shuffle.indexed, [&] { shuffle.index = std::make_shared<MapsByReducer>(shuffle); });
  const auto& [writers, starts] = shuffle.index->maps;
  if (starts[slice.reduce_end] - starts[slice.reduce_begin] >= slice.map_end - slice.map_begin)
    return std::views::iota(slice.map_begin, slice.map_end) | std::ranges::to<Rows>();
  Rows maps(writers.begin() + starts[slice.reduce_begin], writers.begin() + starts[slice.reduce_end]);
  std::erase_if(maps, [&](int map) { return map < slice.map_begin || map >= slice.map_end; });
  std::ranges::sort(maps);
  maps.erase(std::ranges::unique(maps).begin(), maps.end());
  return maps;
}

void append_ranges(const std::vector<ShuffleChunk>& chunks, const ShuffleSlice& slice,
                   std::vector<PackedRows::Range>& ranges) {
  std::vector<std::pair<int, PackedRows::Range>> by_reducer;
  for (const ShuffleChunk& chunk : chunks) {
    const std::size_t begin = chunk.place_of(slice.reduce_begin);
    const std::size_t end = chunk.place_of(slice.reduce_end);
    if (chunks.size() == 1) {
      if (begin < end) ranges.push_back({&chunk.rows, chunk.starts[begin], chunk.starts[end]});
      return;
    }
    for (std::size_t at = begin; at < end; ++at)
      by_reducer.push_back({chunk.reducers[at], {&chunk.rows, chunk.starts[at], chunk.starts[at + 1]}});
  }
  std::ranges::stable_sort(by_reducer, {}, [](const auto& block) { return block.first; });
  ranges.append_range(by_reducer | std::views::values);
}

}  // namespace

std::size_t ShuffleChunk::place_of(int reducer) const {
  return std::ranges::lower_bound(reducers, reducer) - reducers.begin();
}

std::vector<PackedRows::Range> ranges_of(const Shuffle& shuffle, const ShuffleSlice& slice) {
  std::vector<PackedRows::Range> ranges;
  for (const int map : maps_to_read(shuffle, slice))
    append_ranges(shuffle.outputs[map]->rows->chunks(), slice, ranges);
  return ranges;
}

}  // namespace firedrill
