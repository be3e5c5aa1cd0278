#include "engine/io/parquet/chunk_pages.hpp"

#include <algorithm>

#include <arrow/buffer.h>
#include <arrow/io/interfaces.h>

#include "engine/io/arrow_result.hpp"
#include "engine/io/parquet/snappy_block.hpp"

namespace firedrill {
namespace {

// A range of a file. What it hands out lies in one window, and is valid until the next call.
class WindowStream final : public arrow::io::InputStream {
 public:
  WindowStream(std::shared_ptr<arrow::io::RandomAccessFile> file, std::int64_t start, std::int64_t end)
      : file_(std::move(file)), position_(start), end_(end) {}

  arrow::Result<std::string_view> Peek(std::int64_t count) override {
    count = std::min(count, end_ - position_);
    if (held() < count) ARROW_RETURN_NOT_OK(refill(count));
    return std::string_view(window_.as<char>() + used_, std::min(count, held()));
  }
  arrow::Result<std::shared_ptr<arrow::Buffer>> Read(std::int64_t count) override {
    ARROW_ASSIGN_OR_RAISE(const std::string_view bytes, Peek(count));
    used_ += std::ssize(bytes);
    position_ += std::ssize(bytes);
    return std::make_shared<arrow::Buffer>(bytes);
  }
  arrow::Result<std::int64_t> Read(std::int64_t count, void* out) override {
    ARROW_ASSIGN_OR_RAISE(const auto bytes, Read(count));
    copy_bytes(out, bytes->data(), bytes->size());
    return bytes->size();
  }
  [[nodiscard]] arrow::Result<std::int64_t> Tell() const override { return position_; }
  arrow::Status Close() override { return arrow::Status::OK(); }
  [[nodiscard]] bool closed() const override { return false; }

 private:
  [[nodiscard]] std::int64_t held() const { return static_cast<std::int64_t>(window_.size()) - used_; }

  arrow::Status refill(std::int64_t count) {
    constexpr std::int64_t kReadAhead = 64 * 1024;
    const std::int64_t kept = held();
    const std::int64_t wanted = std::min(count + kReadAhead, end_ - position_);
    if (kept > 0) std::memmove(window_.as<char>(), window_.as<char>() + used_, kept);
    used_ = 0;
    window_.resize(kept);
    window_.reserve(wanted + kSnappySlack);
    ARROW_ASSIGN_OR_RAISE(const std::int64_t read,
                          file_->ReadAt(position_ + kept, wanted - kept, window_.as<char>() + kept));
    window_.resize(kept + read);
    return arrow::Status::OK();
  }

  std::shared_ptr<arrow::io::RandomAccessFile> file_;
  std::int64_t position_;
  std::int64_t end_;
  BufferBuilder window_;
  std::int64_t used_ = 0;  // Of the window.
};

}  // namespace

std::int64_t start_of(const parquet::ColumnChunkMetaData& chunk) {
  const bool dictionary_first = chunk.has_dictionary_page() && chunk.dictionary_page_offset() > 0 &&
                                chunk.dictionary_page_offset() < chunk.data_page_offset();
  return dictionary_first ? chunk.dictionary_page_offset() : chunk.data_page_offset();
}

ChunkPages::ChunkPages(std::shared_ptr<arrow::io::RandomAccessFile> file,
                       const parquet::ColumnChunkMetaData& chunk, const parquet::ColumnDescriptor& column)
    : is_snappy_(chunk.compression() == arrow::Compression::SNAPPY) {
  constexpr std::int64_t kUncountedHeader = 100;  // Early writers left the dictionary's out of the length.
  const std::int64_t size = or_throw(file->GetSize());
  const std::int64_t start = start_of(chunk);
  const std::int64_t length = chunk.total_compressed_size();
  if (start < 0 || length < 0 || length > size - start)
    fail(ErrorClass::Spark, "", "A column lies outside its file.");
  pages_ = parquet::PageReader::Open(
      std::make_shared<WindowStream>(std::move(file), start,
                                     std::min(size, start + length + kUncountedHeader)),
      chunk.num_values(), is_snappy_ ? arrow::Compression::UNCOMPRESSED : chunk.compression(),
      parquet::default_reader_properties(), column);
}

ChunkPages::PageBytes ChunkPages::expand(PageBytes stored) {
  if (!is_snappy_ || stored.empty()) return stored;
  if (!decompress_snappy(stored, expanded_)) fail(ErrorClass::Spark, "", "Corrupt snappy compressed data.");
  return {expanded_.as<std::uint8_t>(), expanded_.size()};
}

}  // namespace firedrill
