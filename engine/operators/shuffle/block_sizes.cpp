#include "engine/operators/shuffle/block_sizes.hpp"

#include <algorithm>

#include "engine/rows/compression.hpp"
#include "engine/rows/full_size.hpp"

namespace firedrill {
namespace {

constexpr Bytes kMostCompressedInWhole = kibibytes(256);
constexpr std::int64_t kRowsForEachSample = 50'000;  // So that sampling is a small part of a task's time.
constexpr std::int64_t kLeastSampleBytes = 16384;
constexpr std::int64_t kHotBlockFactor = 2;

// LZ4 does better on longer input, so the sample is cut into pieces as long as the blocks.
CompressionRatio sample_ratio(const PackedRows& rows, std::int64_t begin, std::int64_t end, Bytes block) {
  const std::int64_t samples = std::min<std::int64_t>(4, rows.rows() / kRowsForEachSample * 2);
  const std::int64_t budget = std::max(kLeastSampleBytes, samples * kLz4BlockBytes);
  const std::int64_t piece = std::clamp<std::int64_t>(block.count(), 1, std::min(budget, kLz4BlockBytes));
  const std::int64_t pieces = budget / piece;
  const std::int64_t most_rows = most_rows_in(piece, rows.column_count());
  CompressionRatio ratio;
  for (std::int64_t index = 0, next = begin; index < pieces && next < end; ++index) {
    next = std::max(next, begin + (end - begin) * index / pieces);
    const PackedRows::Range sample{&rows, static_cast<RowIndex>(next),
                                   static_cast<RowIndex>(std::min(end, next + most_rows))};
    next += ratio.measure(PackedRows::unpack({&sample, 1}), piece);
  }
  return ratio;
}

// Declines rows that stand for more than themselves.
bool compress_in_whole(const ShuffleChunk& chunk, std::span<ShuffleBlock> blocks) {
  const PackedRows::Range all{&chunk.rows, 0, chunk.starts.back()};
  const Batch rows = PackedRows::unpack({&all, 1});
  if (is_scaled(rows) || std::ranges::any_of(rows.columns, bulk_of)) return false;
  for (std::size_t at = 0; at < blocks.size(); ++at)
    blocks[at].bytes = compressed_stream_bytes(rows, chunk.starts[at], chunk.starts[at + 1]);
  return true;
}

}  // namespace

void compress_block_sizes(const MapRows& rows, std::span<ShuffleBlock> blocks) {
  if (blocks.empty()) return;
  const ShuffleChunk& sample = rows.chunks().front();
  const Bytes total = total_bytes(blocks);
  if (rows.chunks().size() == 1 && total <= kMostCompressedInWhole && compress_in_whole(sample, blocks))
    return;

  // A hot key's block repeats its key, so it has a ratio of its own.
  const std::int64_t filled = std::ssize(blocks);
  ShuffleBlock& largest = *std::ranges::max_element(blocks, {}, &ShuffleBlock::bytes);
  const Bytes most = largest.bytes;
  const bool is_hot = most > total / filled * kHotBlockFactor;
  const RowIndex hot_begin = sample.starts[sample.place_of(largest.reducer)];
  const RowIndex hot_end = sample.starts[sample.place_of(largest.reducer + 1)];
  std::int64_t begin = 0;
  std::int64_t end = sample.rows.rows();
  if (is_hot) hot_begin > end - hot_end ? end = hot_begin : begin = hot_end;
  const CompressionRatio ratio =
      sample_ratio(sample.rows, begin, end, is_hot ? (total - most) / (filled - 1) : total / filled);
  for (ShuffleBlock& block : blocks) block.bytes = ratio.stream_bytes(block.bytes);
  if (is_hot && hot_begin < hot_end)
    largest.bytes = sample_ratio(sample.rows, hot_begin, hot_end, most).stream_bytes(most);
}

Bytes total_bytes(std::span<const ShuffleBlock> blocks) {
  Bytes total;
  for (const ShuffleBlock& block : blocks) total += block.bytes;
  return total;
}

}  // namespace firedrill
