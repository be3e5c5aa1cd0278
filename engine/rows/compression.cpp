#include "engine/rows/compression.hpp"

#include <array>
#include <bit>

#include <lz4.h>

#include "engine/column/builder.hpp"
#include "engine/rows/full_size.hpp"
#include "engine/rows/unsafe_row.hpp"
#include "engine/rows/words.hpp"

namespace firedrill {
namespace {

constexpr std::int64_t kLz4HeaderBytes = 21;  // Before each block, and once more to close the stream.

void append_stream_row(std::string& stream, const Batch& batch, std::int64_t row) {
  const std::size_t prefix = stream.size();
  stream.resize(prefix + kRowLengthPrefix);
  append_unsafe_row(stream, batch.columns, row);
  const auto length = std::byteswap(static_cast<std::uint32_t>(stream.size() - prefix - kRowLengthPrefix));
  std::memcpy(&stream[prefix], &length, kRowLengthPrefix);
}

// Without headers. A block that does not shrink is stored as it is.
std::int64_t lz4_payload_bytes(std::string_view stream) {
  std::array<char, LZ4_COMPRESSBOUND(kLz4BlockBytes)> out;
  std::int64_t total = 0;
  for (std::size_t at = 0; at < stream.size(); at += kLz4BlockBytes) {
    const auto size = static_cast<int>(std::min<std::size_t>(kLz4BlockBytes, stream.size() - at));
    total += std::min(size, LZ4_compress_default(stream.data() + at, out.data(), size, out.size()));
  }
  return total;
}

Bytes lz4_framing(std::int64_t serialized) {
  if (serialized == 0) return {};
  return Bytes{kLz4HeaderBytes * (1 + (serialized + kLz4BlockBytes - 1) / kLz4BlockBytes)};
}

// Ascending keys lie closer to their neighbours at full size, and so share more bytes with them.
Column with_full_size_steps(const Column& column) {
  const KeySpreads spreads({&column, 1});
  if (spreads.all_one() || !column.type().is_integral()) return column;
  const Column words = to_words(column);
  const auto* values = words.data<std::int64_t>();
  std::int64_t descents = 0;
  std::int64_t value = 0;
  const Column closer = generate_column<std::int64_t>(TypeKind::Long, words.size(), [&](std::int64_t row) {
    const bool ascends = row > 0 && values[row] >= values[row - 1];
    descents += ascends ? 0 : 1;
    return value = ascends ? value + (values[row] - values[row - 1]) / spreads.at(row) : values[row];
  });
  return descents * 4 > column.size() ? column : from_words(closer.with_nulls_of(column), column.type());
}

}  // namespace

Bytes compressed_stream_bytes(const Batch& batch, std::int64_t begin, std::int64_t end) {
  std::string stream;
  for (std::int64_t row = begin; row < end; ++row) append_stream_row(stream, batch, row);
  return Bytes{lz4_payload_bytes(stream)} + lz4_framing(std::ssize(stream));
}

std::int64_t CompressionRatio::measure(const Batch& batch, std::int64_t budget) {
  std::string stream;
  stream.reserve(2 * budget);
  Batch sample = batch.slice(0, std::min(batch.rows, most_rows_in(budget, batch.columns.size())));
  for (Column& column : sample.columns) column = with_full_size_steps(column);
  std::int64_t row = 0;
  while (row < sample.rows && std::ssize(stream) < budget) append_stream_row(stream, sample, row++);
  original_ += std::ssize(stream);
  compressed_ += lz4_payload_bytes(stream);
  return row;
}

Bytes CompressionRatio::stream_bytes(Bytes serialized) const {
  return (original_ == 0 ? serialized : serialized.scaled(compressed_, original_)) +
         lz4_framing(serialized.count());
}

Bytes estimate_compressed(const Batch& sample, std::int64_t rows, Bytes bytes) {
  CompressionRatio ratio;
  ratio.measure(sample, kEstimateSampleBytes);
  return ratio.stream_bytes(bytes + Bytes{kRowLengthPrefix} * rows);
}

}  // namespace firedrill
