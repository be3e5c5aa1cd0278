#include "engine/io/file_system.hpp"

#include <filesystem>

#include <arrow/buffer.h>
#include <arrow/io/memory.h>

#include "engine/host/cleanup.hpp"
#include "engine/io/arrow_result.hpp"
#include "engine/io/store/host_file.hpp"
#include "engine/io/store/paths.hpp"

namespace firedrill {
namespace {

class StagedInMemory final : public StagedFile {
 public:
  void append(std::string_view bytes) override { bytes_ += bytes; }
  FileContent finish() override { return FileContent::of_bytes(std::move(bytes_)); }

 private:
  std::string bytes_;
};

}  // namespace

FileContent FileContent::of_bytes(std::string bytes) {
  return {.bytes = std::make_shared<arrow::io::BufferReader>(arrow::Buffer::FromString(std::move(bytes)))};
}

FileContent FileContent::of_host_file(const std::string& path) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error) fail_on_host("read", path, error.value());
  return {.bytes = std::make_shared<HostFile>(path, size)};
}

std::string FileContent::all_bytes() const {
  return bytes ? or_throw(bytes->ReadAt(0, or_throw(bytes->GetSize())))->ToString() : "";
}

Bytes FileContent::length() const {
  if (columnar) return columnar->footer().length;
  return bytes ? Bytes{or_throw(bytes->GetSize())} * weight : Bytes{};
}

void FileSystem::publish(std::span<const std::pair<std::string, FileContent>> files,
                         std::span<const std::string> stale) {
  const host::Uninterrupted whole;
  std::vector<std::string> added;
  try {
    for (const auto& [path, content] : files) {
      std::string outermost;  // Of the file and the folders that come with it.
      for (std::string at = path; !is_root(at) && !status(at); at = parent_path(at)) outermost = at;
      if (!outermost.empty()) added.push_back(std::move(outermost));
      put(path, content);
    }
  } catch (const SparkError&) {
    for (const std::string& path : added) {
      if (status(path)) remove(path);
    }
    throw;
  }
  for (const std::string& path : stale) remove(path);
}

std::unique_ptr<StagedFile> FileSystem::stage(const std::string& /*path*/) const {
  return std::make_unique<StagedInMemory>();
}

}  // namespace firedrill
