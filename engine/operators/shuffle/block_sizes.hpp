#pragma once

#include <vector>

#include "engine/operators/shuffle/map_rows.hpp"

namespace firedrill {

// The compressed size of each block, from its serialised size at full size. A small output that is not
// scaled is compressed in whole, and matches Spark to the byte. Of any other we compress a sample.
std::vector<Bytes> compressed_block_sizes(const MapRows& rows, std::span<const Bytes> serialized);

}  // namespace firedrill
