#include "engine/adaptive/size_runs.hpp"

#include <algorithm>

namespace firedrill {

SizeRuns coalesce_sizes(std::span<const std::int64_t> sizes, SizeRun range, std::int64_t target,
                        std::int64_t least) {
  SizeRuns runs;
  int open = range.begin;
  std::int64_t open_size = 0;
  std::int64_t closed_size = 0;
  for (int index = range.begin; index < range.end; ++index) {
    const bool overflows = index > open && open_size + sizes[index] > target;
    if (overflows && open_size >= least) {
      if (open_size > 0) runs.push_back({open, index});
      closed_size = std::exchange(open_size, 0);
      open = index;
    } else if (overflows && closed_size > 0 && closed_size < sizes[index]) {
      runs.back().end = index;
      closed_size += std::exchange(open_size, 0);
      open = index;
    }
    open_size += sizes[index];
  }
  if (open_size < least && closed_size > 0) {
    runs.back().end = range.end;
  } else if (open_size > 0) {
    runs.push_back({open, range.end});
  }
  return runs;
}

SizeRuns split_sizes(std::span<const std::int64_t> sizes, std::int64_t target, double small_factor) {
  constexpr double kMergedFactor = 1.2;
  const auto is_below = [&](std::int64_t size, double factor) {
    return static_cast<double>(size) < static_cast<double>(target) * factor;
  };
  SizeRuns runs;
  int open = 0;
  std::int64_t open_size = 0;
  std::int64_t closed_size = 0;
  const auto close_at = [&](int end) {
    if (!runs.empty() && (is_below(open_size + closed_size, kMergedFactor) ||
                          is_below(std::min(open_size, closed_size), small_factor))) {
      runs.back().end = end;
      closed_size += open_size;
    } else {
      runs.push_back({open, end});
      closed_size = open_size;
    }
    open = end;
    open_size = 0;
  };
  for (int index = 0; index < std::ssize(sizes); ++index) {
    if (index > 0 && open_size + sizes[index] > target) close_at(index);
    open_size += sizes[index];
  }
  close_at(static_cast<int>(sizes.size()));
  return runs;
}

SizeRuns divide_evenly(int count, int parts) {
  const auto start = [&](int part) { return part * (count / parts) + std::min(part, count % parts); };
  SizeRuns runs;
  for (int part = 0; part < parts; ++part) runs.push_back({start(part), start(part + 1)});
  return runs;
}

std::vector<ShuffleSlice> split_reducer(const Shuffle& shuffle, int reducer, std::int64_t target,
                                        double small_factor, const Conf& conf) {
  std::vector<ShuffleSlice> slices;
  for (const SizeRun& maps : split_sizes(block_sizes(shuffle, reducer, conf), target, small_factor))
    slices.push_back({maps.begin, maps.end, reducer, reducer + 1});
  return slices;
}

}  // namespace firedrill
