#include "sim/spark/map_outputs.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>

namespace firedrill::sim {

void MapOutputs::add(const Shuffle& shuffle, int map, int executor, std::optional<Disk::File> file) {
  Locations& locations = shuffles_[shuffle.id];
  locations.of_map.insert_or_assign(map, Location{executor, std::move(file)});
  locations.holdings.clear();
  locations.in_use = shuffle.outputs[map];
}

void MapOutputs::forget(int executor) {
  for (Locations& locations : shuffles_ | std::views::values) {
    std::erase_if(locations.of_map, [&](const auto& entry) { return entry.second.executor == executor; });
    locations.holdings.clear();
  }
}

void MapOutputs::delete_unused() {
  std::erase_if(shuffles_, [](const auto& entry) { return entry.second.in_use.expired(); });
}

bool MapOutputs::has(const Shuffle& shuffle, int map) const {
  const auto found = shuffles_.find(shuffle.id);
  return found != shuffles_.end() && found->second.of_map.contains(map);
}

bool MapOutputs::complete(const Shuffle& shuffle) const {
  const auto found = shuffles_.find(shuffle.id);
  return shuffle.outputs.size() == (found == shuffles_.end() ? 0 : found->second.of_map.size());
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
    return std::ranges::contains(locations.of_map | std::views::values, executor, &Location::executor);
  });
}

void MapOutputs::total_holdings(const Shuffle& shuffle, Locations& locations) {
  for (const auto& [map, location] : locations.of_map) {
    const auto [entry, is_new] = locations.holdings.try_emplace(location.executor);
    Holding& holding = entry->second;
    if (is_new) {
      const std::vector<std::int64_t> zeros(shuffle.reducers + 1);
      holding = {.first_map = map, .bytes_before = zeros, .blocks_before = zeros};
    }
    for (const auto& [reducer, bytes] : shuffle.outputs[map]->blocks) {
      holding.bytes_before[reducer + 1] += bytes.count();
      ++holding.blocks_before[reducer + 1];
    }
  }
  for (Holding& holding : locations.holdings | std::views::values) {
    for (auto* totals : {&holding.bytes_before, &holding.blocks_before}) {
      std::partial_sum(totals->begin(), totals->end(), totals->begin());
    }
  }
}

std::expected<std::vector<MapOutputs::Source>, int> MapOutputs::sources(const Shuffle& shuffle,
                                                                        ShuffleSlice slice) {
  if (!complete(shuffle)) return std::unexpected(missing(shuffle).front());
  Locations& locations = shuffles_[shuffle.id];
  std::vector<Source> sources;
  if (slice.map_end - slice.map_begin == std::ssize(shuffle.outputs)) {
    if (locations.holdings.empty()) total_holdings(shuffle, locations);
    for (const auto& [executor, holding] : locations.holdings) {
      const auto wanted = [&](const auto& before) {
        return before[slice.reduce_end] - before[slice.reduce_begin];
      };
      sources.push_back(
          {executor, holding.first_map, Bytes{wanted(holding.bytes_before)}, wanted(holding.blocks_before)});
    }
  } else {
    std::map<int, Source> by_executor;
    for (int map = slice.map_begin; map < slice.map_end; ++map) {
      const int executor = locations.of_map.at(map).executor;
      Source& source = by_executor.try_emplace(executor, Source{executor, map}).first->second;
      for (const auto& [reducer, bytes] : shuffle.outputs[map]->blocks) {
        if (reducer < slice.reduce_begin || reducer >= slice.reduce_end) continue;
        source.bytes += bytes;
        ++source.blocks;
      }
    }
    sources = by_executor | std::views::values | std::ranges::to<std::vector>();
  }
  std::erase_if(sources, [](const Source& source) { return source.blocks == 0; });
  return sources;
}

}  // namespace firedrill::sim
