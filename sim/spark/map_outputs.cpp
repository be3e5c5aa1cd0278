#include "sim/spark/map_outputs.hpp"

#include <algorithm>
#include <ranges>
#include <span>

namespace firedrill::sim {
namespace {

using Source = MapOutputs::Source;

// Parts must come in order of executor.
void add_part(std::vector<Source>& sources, const Source& part) {
  if (sources.empty() || sources.back().executor != part.executor) return sources.push_back(part);
  sources.back().bytes += part.bytes;
  sources.back().blocks += part.blocks;
}

std::vector<Source> merged(std::span<const std::vector<Source>> of_reducers) {
  if (of_reducers.size() == 1) return of_reducers.front();
  auto parts = of_reducers | std::views::join | std::ranges::to<std::vector>();
  std::ranges::sort(parts, {}, &Source::executor);
  std::vector<Source> sources;
  for (const Source& part : parts) add_part(sources, part);
  return sources;
}

}  // namespace

void MapOutputs::add(const Shuffle& shuffle, int map, int executor, std::optional<Disk::File> file) {
  Locations& locations = shuffles_[shuffle.id];
  locations.of_map.resize(shuffle.outputs.size());
  Location& location = locations.of_map[map];
  if (location.executor == kNowhere) {
    ++locations.known;
  } else if (--locations.maps_on[location.executor] == 0) {
    locations.maps_on.erase(location.executor);
  }
  location = {executor, std::move(file)};
  ++locations.maps_on[executor];
  locations.of_reducer.clear();
  locations.in_use = shuffle.outputs[map];
}

void MapOutputs::forget(int executor) {
  for (Locations& locations : shuffles_ | std::views::values) {
    const auto lost = locations.maps_on.extract(executor);
    if (!lost) continue;
    locations.known -= lost.mapped();
    for (Location& location : locations.of_map) {
      if (location.executor == executor) location = {};
    }
    locations.of_reducer.clear();
  }
}

void MapOutputs::delete_unused() {
  std::erase_if(shuffles_, [](const auto& entry) { return entry.second.in_use.expired(); });
}

bool MapOutputs::has(const Shuffle& shuffle, int map) const {
  const auto found = shuffles_.find(shuffle.id);
  return found != shuffles_.end() && found->second.of_map[map].executor != kNowhere;
}

bool MapOutputs::complete(const Shuffle& shuffle) const {
  const auto found = shuffles_.find(shuffle.id);
  return shuffle.outputs.size() == (found == shuffles_.end() ? 0 : found->second.known);
}

std::vector<int> MapOutputs::missing(const Shuffle& shuffle) const {
  std::vector<int> maps;
  for (int map = 0; map < std::ssize(shuffle.outputs); ++map) {
    if (!has(shuffle, map)) maps.push_back(map);
  }
  return maps;
}

bool MapOutputs::any_on(int executor) const {
  return std::ranges::any_of(shuffles_ | std::views::values, [&](const Locations& locations) {
    return locations.maps_on.contains(executor);
  });
}

// Calls `visit(reducer, part)` for each block of the slice that is not empty, in order of executor.
void MapOutputs::for_each_part(const Shuffle& shuffle, const Locations& locations, ShuffleSlice slice,
                               const auto& visit) {
  std::vector<std::pair<int, int>> places;
  for (int map = slice.map_begin; map < slice.map_end; ++map)
    places.emplace_back(locations.of_map[map].executor, map);
  std::ranges::sort(places);
  Source holder{.executor = kNowhere};
  for (const auto& [executor, map] : places) {
    if (executor != holder.executor) holder = {.executor = executor, .first_map = map};
    const std::vector<ShuffleBlock>& blocks = shuffle.outputs[map]->blocks;
    for (auto block = std::ranges::lower_bound(blocks, slice.reduce_begin, {}, &ShuffleBlock::reducer);
         block != blocks.end() && block->reducer < slice.reduce_end; ++block) {
      visit(block->reducer, Source{executor, holder.first_map, block->bytes, 1});
    }
  }
}

std::expected<std::vector<Source>, int> MapOutputs::sources(const Shuffle& shuffle, ShuffleSlice slice) {
  if (shuffle.outputs.empty()) return std::vector<Source>();
  if (!complete(shuffle)) {
    int lost = 0;
    while (has(shuffle, lost)) ++lost;
    return std::unexpected(lost);
  }
  Locations& locations = shuffles_.at(shuffle.id);
  if (slice.map_end - slice.map_begin < std::ssize(shuffle.outputs)) {
    std::vector<Source> sources;
    for_each_part(shuffle, locations, slice,
                  [&](int /*reducer*/, const Source& part) { add_part(sources, part); });
    return sources;
  }
  auto& of_reducer = locations.of_reducer;
  if (of_reducer.empty()) {
    of_reducer.resize(shuffle.reducers);
    for_each_part(shuffle, locations, {0, slice.map_end, 0, shuffle.reducers},
                  [&](int reducer, const Source& part) { add_part(of_reducer[reducer], part); });
  }
  return merged(std::span(of_reducer).subspan(slice.reduce_begin, slice.reduce_end - slice.reduce_begin));
}

}  // namespace firedrill::sim
