#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include <parquet/column_reader.h>
#include <parquet/metadata.h>

#include "engine/column/buffer.hpp"

namespace firedrill {

std::int64_t start_of(const parquet::ColumnChunkMetaData& chunk);  // In its file.

// The pages of one column in one row group. Two buffers serve them all, so a scan stays in the processor's
// cache, and a limit reads little.
class ChunkPages {
 public:
  using PageBytes = std::span<const std::uint8_t>;

  ChunkPages(std::shared_ptr<arrow::io::RandomAccessFile> file, const parquet::ColumnChunkMetaData& chunk,
             const parquet::ColumnDescriptor& column);

  // Null at the end. A page and its bytes are valid until the next call.
  std::shared_ptr<parquet::Page> next() { return pages_->NextPage(); }
  // The plain bytes for the part of the current page that the format compresses.
  PageBytes expand(PageBytes stored);

 private:
  bool is_snappy_;
  std::unique_ptr<parquet::PageReader> pages_;
  BufferBuilder expanded_;
};

}  // namespace firedrill
