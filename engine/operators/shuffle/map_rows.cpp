#include "engine/operators/shuffle/map_rows.hpp"

#include <atomic>
#include <cerrno>
#include <filesystem>
#include <system_error>

#include <sys/mman.h>
#include <unistd.h>

#include "engine/base/error.hpp"

namespace firedrill {
namespace {

constexpr Bytes kShuffleMemoryBudget = gibibytes(2);
constexpr Bytes kLeastChunkWorthAFile = kibibytes(256);  // A process may have only so many mappings.

std::atomic<std::int64_t> shuffle_bytes_in_memory = 0;

[[noreturn]] void fail_temp_file() {
  fail(ErrorClass::NotSupported, "NOT_SUPPORTED",
       "firedrill cannot keep shuffle data in this computer's temp folder: " +
           std::generic_category().message(errno));
}

// The bytes in a mapping that the kernel may page out.
Buffer map_through_file(std::string_view bytes) {
  std::error_code ignored;  // Then mkstemp names the cause.
  std::string path = std::filesystem::temp_directory_path(ignored) / "firedrill-shuffle-XXXXXX";
  const int file = mkstemp(path.data());
  if (file < 0) fail_temp_file();
  unlink(path.c_str());
  std::size_t written = 0;
  for (ssize_t count = 0; written < bytes.size() && count >= 0; written += std::max<ssize_t>(count, 0)) {
    count = write(file, bytes.data() + written, bytes.size() - written);
  }
  void* mapping =
      written == bytes.size() ? mmap(nullptr, written, PROT_READ, MAP_PRIVATE, file, 0) : MAP_FAILED;
  close(file);
  if (mapping == MAP_FAILED) fail_temp_file();
  return {static_cast<const std::byte*>(mapping),
          [mapping, written](const std::byte*) { munmap(mapping, written); }};
}

// Calls `move(buffer, size)` for each buffer of the column, which it may replace.
template <class Move>
Column with_buffers_moved(const Column& column, Move& move) {
  Column::Layout layout = column.layout();
  const DataType& type = column.type();
  if (layout.validity) move(layout.validity, (layout.size + 7) / 8);
  if (layout.offsets) move(layout.offsets, (layout.size + 1) * 8);
  if (layout.values)
    move(layout.values, type.is_bytes() ? column.begin(layout.size) : layout.size * type.fixed_width());
  for (Column& child : layout.children) child = with_buffers_moved(child, move);
  return Column(std::move(layout));
}

constexpr std::int64_t in_cache_lines(std::int64_t bytes) { return (bytes / 64 + 1) * 64; }

}  // namespace

Batch move_to_temp_file(const Batch& batch) {
  if (batch.columns.empty()) return batch;
  std::string image(in_cache_lines(0), '\0');
  auto copy = [&](const Buffer& buffer, std::int64_t size) {
    image.append(reinterpret_cast<const char*>(buffer.get()), size).append(in_cache_lines(size) - size, '\0');
  };
  for (const Column& column : batch.columns) with_buffers_moved(column, copy);

  const Buffer mapping = map_through_file(image);
  const std::byte* next = mapping.get() + in_cache_lines(0);
  auto redirect = [&](Buffer& buffer, std::int64_t size) {
    buffer = Buffer(mapping, std::exchange(next, next + in_cache_lines(size)));
  };
  Batch moved = batch;
  for (Column& column : moved.columns) column = with_buffers_moved(column, redirect);
  return moved;
}

MapRows::~MapRows() { shuffle_bytes_in_memory -= bytes_in_memory_; }

void MapRows::add(ShuffleChunk chunk) {
  const std::int64_t bytes = chunk.rows.host_bytes();
  if (bytes >= kLeastChunkWorthAFile.count() && shuffle_bytes_in_memory > kShuffleMemoryBudget.count()) {
    chunk.rows = move_to_temp_file(chunk.rows);
  } else {
    bytes_in_memory_ += bytes;
    shuffle_bytes_in_memory += bytes;
  }
  chunks_.push_back(std::move(chunk));
}

}  // namespace firedrill
