#include "engine/operators/shuffle/map_rows.hpp"

#include <atomic>
#include <cerrno>
#include <filesystem>
#include <system_error>

#include <sys/mman.h>
#include <unistd.h>

#include "engine/base/error.hpp"
#include "engine/host/cleanup.hpp"

namespace firedrill {
namespace {

constexpr Bytes kShuffleMemoryBudget = gibibytes(2);
constexpr Bytes kLeastChunkWorthAFile = kibibytes(128);  // A process may have only so many mappings.

std::atomic<std::int64_t> shuffle_bytes_in_memory = 0;

[[noreturn]] void fail_temp_file() {
  fail(ErrorClass::NotSupported, "NOT_SUPPORTED",
       "firedrill cannot keep shuffle data in this computer's temp folder: " +
           std::generic_category().message(errno));
}

}  // namespace

int open_nameless_file() {
  std::error_code ignored;  // Then mkstemp names the cause.
  std::string path = std::filesystem::temp_directory_path(ignored) / "firedrill-shuffle-XXXXXX";
  const host::Uninterrupted whole;
  const int file = mkstemp(path.data());
  if (file < 0) fail_temp_file();
  unlink(path.c_str());
  return file;
}

// The kernel may page the mapping out.
Buffer copy_to_temp_file(std::span<const std::byte> bytes) {
  const int file = open_nameless_file();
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

MapRows::~MapRows() { shuffle_bytes_in_memory -= bytes_in_memory_; }

void MapRows::add(ShuffleChunk chunk) {
  const std::int64_t bytes = std::ssize(chunk.rows.image());
  if (bytes >= kLeastChunkWorthAFile.count() && shuffle_bytes_in_memory > kShuffleMemoryBudget.count()) {
    chunk.rows.move_image_to(copy_to_temp_file(chunk.rows.image()));
  } else {
    bytes_in_memory_ += bytes;
    shuffle_bytes_in_memory += bytes;
  }
  chunks_.push_back(std::move(chunk));
}

}  // namespace firedrill
