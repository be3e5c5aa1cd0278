#pragma once

#include <span>

#include "engine/operators/shuffle/map_rows.hpp"

namespace firedrill {

// Turns each block's serialised size, at full size, into its compressed size. A small output that is not
// scaled is compressed in whole, and matches Spark to the byte. Of any other we compress a sample.
void compress_block_sizes(const MapRows& rows, std::span<ShuffleBlock> blocks);

Bytes total_bytes(std::span<const ShuffleBlock> blocks);

}  // namespace firedrill
