#pragma once

#include "engine/column/batch.hpp"

// Sizes of Spark's LZ4 streams of serialised rows: shuffle blocks, spills and results.
namespace firedrill {

inline constexpr std::int64_t kRowLengthPrefix = 4;  // Before each row of a stream.
inline constexpr std::int64_t kLz4BlockBytes = 32768;

// To the byte, for the rows [begin, end) that exist.
Bytes compressed_stream_bytes(const Batch& batch, std::int64_t begin, std::int64_t end);

// How well rows compress, measured on some and applied to many.
class CompressionRatio {
 public:
  // Compresses rows from `begin` on as one block, until it has `budget` bytes. Returns the next row.
  std::int64_t measure(const Batch& batch, std::int64_t begin, std::int64_t end, std::int64_t budget);
  // Of one stream with its framing, which is a fixed cost.
  [[nodiscard]] Bytes stream_bytes(Bytes serialized) const;

 private:
  std::int64_t original_ = 0;
  std::int64_t compressed_ = 0;
};

// Of one stream of `rows` rows and `bytes` UnsafeRow bytes, which resemble the sample.
Bytes estimate_compressed(const Batch& sample, std::int64_t rows, Bytes bytes);

}  // namespace firedrill
