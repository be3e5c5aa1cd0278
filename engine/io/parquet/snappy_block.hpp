#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "engine/column/buffer.hpp"

namespace firedrill {

// This many bytes after the end of a block must be safe to read.
inline constexpr std::size_t kSnappySlack = 128;

// Replaces `output` with what one block of Snappy holds. False if the block is damaged.
//
// Most of a scan's time goes here. Parquet's pages are made of very short elements, on which Snappy's shared
// library takes twice as long.
bool decompress_snappy(std::span<const std::uint8_t> block, BufferBuilder& output);

}  // namespace firedrill
