#include "engine/operators/shuffle/block_sizes.hpp"

#include <algorithm>
#include <numeric>

#include "engine/rows/compression.hpp"
#include "engine/rows/full_size.hpp"

namespace firedrill {
namespace {

constexpr Bytes kMostCompressedInWhole = kibibytes(256);
constexpr std::int64_t kRowsForEachSample = 50'000;  // So that sampling is a small part of a task's time.
constexpr std::int64_t kLeastSampleBytes = 16384;
constexpr std::int64_t kHotBlockFactor = 2;

// LZ4 does better on longer input, so the sample is cut into pieces as long as the blocks.
CompressionRatio sample_ratio(const Batch& rows, std::int64_t begin, std::int64_t end, Bytes block) {
  const std::int64_t samples = std::min<std::int64_t>(4, rows.rows / kRowsForEachSample * 2);
  const std::int64_t budget = std::max(kLeastSampleBytes, samples * kLz4BlockBytes);
  const std::int64_t piece = std::clamp<std::int64_t>(block.count(), 1, std::min(budget, kLz4BlockBytes));
  const std::int64_t pieces = budget / piece;
  CompressionRatio ratio;
  for (std::int64_t index = 0, next = begin; index < pieces && next < end; ++index) {
    next = ratio.measure(rows, std::max(next, begin + (end - begin) * index / pieces), end, piece);
  }
  return ratio;
}

}  // namespace

std::vector<Bytes> compressed_block_sizes(const MapRows& rows, std::span<const Bytes> serialized) {
  std::vector<Bytes> sizes(serialized.size());
  if (rows.chunks().empty()) return sizes;
  const auto& [sample, starts] = rows.chunks().front();
  const Bytes total = std::reduce(serialized.begin(), serialized.end());
  if (rows.chunks().size() == 1 && !is_scaled(sample) && total <= kMostCompressedInWhole &&
      std::ranges::none_of(sample.columns, bulk_of)) {
    for (std::size_t block = 0; block < sizes.size(); ++block) {
      if (starts[block] < starts[block + 1])
        sizes[block] = compressed_stream_bytes(sample, starts[block], starts[block + 1]);
    }
    return sizes;
  }

  // A hot key's block repeats its key, so it has a ratio of its own.
  const std::int64_t filled = std::ssize(serialized) - std::ranges::count(serialized, Bytes{});
  const std::size_t largest = std::ranges::max_element(serialized) - serialized.begin();
  const bool is_hot = serialized[largest] > total / filled * kHotBlockFactor;
  std::int64_t begin = 0;
  std::int64_t end = sample.rows;
  if (is_hot)
    starts[largest] > end - starts[largest + 1] ? end = starts[largest] : begin = starts[largest + 1];
  const CompressionRatio ratio = sample_ratio(
      sample, begin, end, is_hot ? (total - serialized[largest]) / (filled - 1) : total / filled);
  std::ranges::transform(serialized, sizes.begin(), [&](Bytes block) { return ratio.stream_bytes(block); });
  if (is_hot && starts[largest] < starts[largest + 1]) {
    sizes[largest] = sample_ratio(sample, starts[largest], starts[largest + 1], serialized[largest])
                         .stream_bytes(serialized[largest]);
  }
  return sizes;
}

}  // namespace firedrill
