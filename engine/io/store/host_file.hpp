#pragma once

#include <string>
#include <string_view>

#include <arrow/io/interfaces.h>
#include <arrow/result.h>

#include "engine/host/output.hpp"

namespace firedrill {

[[noreturn]] void fail_on_host(std::string_view action, std::string_view path, int error_number);

// A file of the host. It holds no descriptor between reads, so there may be any number of them.
class HostFile final : public arrow::io::RandomAccessFile {
 public:
  HostFile(std::string path, std::int64_t size) : path_(std::move(path)), size_(size) {}
  explicit HostFile(const std::string& directory);  // A new, temporary one.

  [[nodiscard]] bool is_temporary() const { return temporary_.has_value(); }
  void append(std::string_view bytes);
  void keep_as(std::string path);  // Renames a temporary file.

  // Arrow's own versions of these two would seek.
  arrow::Result<std::int64_t> ReadAt(std::int64_t position, std::int64_t count, void* out) override {
    return ReadAt(position, count, true, out);
  }
  arrow::Result<std::shared_ptr<arrow::Buffer>> ReadAt(std::int64_t position, std::int64_t count) override {
    return ReadAt(position, count, true);
  }
  arrow::Result<std::int64_t> ReadAt(std::int64_t position, std::int64_t count, bool allow_short_read,
                                     void* out) override;
  arrow::Result<std::shared_ptr<arrow::Buffer>> ReadAt(std::int64_t position, std::int64_t count,
                                                       bool allow_short_read) override;
  arrow::Result<std::int64_t> GetSize() override { return size_; }

  // It is shared, so it has no position.
  arrow::Result<std::int64_t> Read(std::int64_t /*count*/, void* /*out*/) override { return no_position(); }
  arrow::Result<std::shared_ptr<arrow::Buffer>> Read(std::int64_t /*count*/) override {
    return no_position();
  }
  arrow::Status Seek(std::int64_t /*position*/) override { return no_position(); }
  [[nodiscard]] arrow::Result<std::int64_t> Tell() const override { return no_position(); }
  arrow::Status Close() override { return arrow::Status::OK(); }
  [[nodiscard]] bool closed() const override { return false; }

 private:
  static arrow::Status no_position() { return arrow::Status::NotImplemented("Use ReadAt on a shared file"); }

  std::string path_;
  std::int64_t size_ = 0;
  std::optional<host::Temporary> temporary_;
};

}  // namespace firedrill
