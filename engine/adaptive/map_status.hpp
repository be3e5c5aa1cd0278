#pragma once

#include <cstdint>
#include <vector>

#include "engine/base/conf.hpp"
#include "engine/runtime/stage.hpp"

// A finished shuffle's block sizes as the driver knows them, which is all that AQE goes by: rounded up to a
// power of 1.1, and with very many reducers mostly replaced by their mean, which can hide skew.
namespace firedrill {

using Sizes = std::vector<std::int64_t>;

std::int64_t reported_size(Bytes block);
Sizes reducer_sizes(const Shuffle& shuffle, const Conf& conf);
Sizes block_sizes(const Shuffle& shuffle, int reducer, const Conf& conf);  // One for each map task.

}  // namespace firedrill
