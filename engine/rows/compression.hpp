#pragma once

#include "engine/column/batch.hpp"

// Sizes of Spark's LZ4 streams of serialised rows: shuffle blocks, spills and results.
namespace firedrill {

inline constexpr std::int64_t kRowLengthPrefix = 4;  // Before each row of a stream.
inline constexpr std::int64_t kLz4BlockBytes = 32768;

// To the byte, for the rows [begin, end) that exist.
Bytes compressed_stream_bytes(const Batch& batch, std::int64_t begin, std::int64_t end);

// No more rows than these are needed to fill that many bytes of a stream.
constexpr std::int64_t most_rows_in(std::int64_t bytes, std::size_t columns) {
  return bytes / (kRowLengthPrefix + 8 * static_cast<std::int64_t>(columns)) + 1;
}

// How well rows compress, measured on some and applied to many.
class CompressionRatio {
 public:
  // Compresses the first rows as one block, until it has `budget` bytes. Returns how many it took.
  std::int64_t measure(const Batch& batch, std::int64_t budget);
  // Of one stream with its framing, which is a fixed cost.
  [[nodiscard]] Bytes stream_bytes(Bytes serialized) const;

 private:
  std::int64_t original_ = 0;
  std::int64_t compressed_ = 0;
};

inline constexpr std::int64_t kEstimateSampleBytes = 4096;

// Of one stream of `rows` rows and `bytes` UnsafeRow bytes, which resemble the sample.
Bytes estimate_compressed(const Batch& sample, std::int64_t rows, Bytes bytes);

}  // namespace firedrill
