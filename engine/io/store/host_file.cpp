#include "engine/io/store/host_file.hpp"

#include <system_error>

#include <arrow/buffer.h>
#include <arrow/io/file.h>
#include <fmt/format.h>

#include "engine/io/arrow_result.hpp"

namespace firedrill {
namespace {

void write_on_host(const std::function<void()>& write) {
  try {
    write();
  } catch (const std::filesystem::filesystem_error& error) {
    fail_on_host("write", error.path1().native(), error.code().value());
  }
}

}  // namespace

void fail_on_host(std::string_view action, std::string_view path, int error_number) {
  fail(ErrorClass::Spark, "",
       fmt::format("java.io.IOException: Cannot {} file:{} ({})", action, host::as_published(path).string(),
                   std::generic_category().message(error_number)));
}

HostFile::HostFile(const std::string& directory) {
  write_on_host([&] { path_ = temporary_.emplace(host::Temporary::Kind::File, directory).path(); });
}

void HostFile::append(std::string_view bytes) {
  write_on_host([&] { temporary_->append(bytes); });
  size_ += std::ssize(bytes);
}

void HostFile::keep_as(std::string path) {
  write_on_host([&] {
    host::make_folders(std::filesystem::path(path).parent_path());
    temporary_->keep_as(path);
  });
  path_ = std::move(path);
  temporary_.reset();
}

arrow::Result<std::int64_t> HostFile::ReadAt(std::int64_t position, std::int64_t count, bool allow_short_read,
                                             void* out) {
  ARROW_ASSIGN_OR_RAISE(const auto file, arrow::io::ReadableFile::Open(path_));
  return file->ReadAt(position, count, allow_short_read, out);
}

arrow::Result<std::shared_ptr<arrow::Buffer>> HostFile::ReadAt(std::int64_t position, std::int64_t count,
                                                               bool allow_short_read) {
  ARROW_ASSIGN_OR_RAISE(const auto file, arrow::io::ReadableFile::Open(path_));
  return file->ReadAt(position, count, allow_short_read);
}

}  // namespace firedrill
