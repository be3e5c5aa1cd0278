#include "engine/io/store/host_file.hpp"

#include <cerrno>
#include <cstdio>
#include <system_error>

#include <arrow/buffer.h>
#include <arrow/io/file.h>
#include <fmt/format.h>
#include <unistd.h>

#include "engine/io/arrow_result.hpp"

namespace firedrill {

void fail_on_host(std::string_view action, std::string_view path, int error_number) {
  fail(ErrorClass::Spark, "",
       fmt::format("java.io.IOException: Cannot {} file:{} ({})", action, path,
                   std::generic_category().message(error_number)));
}

HostFile::~HostFile() {
  if (is_temporary_) ::unlink(path_.c_str());
}

void HostFile::append(std::string_view bytes) {
  const auto output = or_throw(arrow::io::FileOutputStream::Open(path_, /*append=*/true));
  or_throw(output->Write(bytes));
  or_throw(output->Close());
  size_ += std::ssize(bytes);
}

void HostFile::keep_as(std::string path) {
  if (std::rename(path_.c_str(), path.c_str()) != 0) fail_on_host("write", path, errno);
  path_ = std::move(path);
  is_temporary_ = false;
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
