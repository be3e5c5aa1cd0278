#pragma once

#include <span>
#include <vector>

#include "engine/adaptive/map_status.hpp"

// Mirrors Spark's ShufflePartitionsUtil: cutting a list of sizes into runs of neighbours.
namespace firedrill {

struct SizeRun {
  int begin = 0;
  int end = 0;
  friend bool operator==(const SizeRun&, const SizeRun&) = default;
};
using SizeRuns = std::vector<SizeRun>;

// Runs within `range` of at most `target`, unless that leaves one below `least`. Empty runs are left out.
SizeRuns coalesce_sizes(std::span<const std::int64_t> sizes, SizeRun range, std::int64_t target,
                        std::int64_t least);

// Runs of about `target`. One below `small_factor` times that joins its neighbour.
SizeRuns split_sizes(std::span<const std::int64_t> sizes, std::int64_t target, double small_factor);

SizeRuns divide_evenly(int count, int parts);  // The longer runs come first.

// One task for each run of the reducer's map tasks. Just one if it cannot be split.
std::vector<ShuffleSlice> split_reducer(const Shuffle& shuffle, int reducer, std::int64_t target,
                                        double small_factor, const Conf& conf);

}  // namespace firedrill
