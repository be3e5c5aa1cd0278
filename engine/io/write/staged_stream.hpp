#pragma once

#include <arrow/io/interfaces.h>
#include <arrow/result.h>

#include "engine/io/file_system.hpp"

namespace firedrill {

// A staged file as Arrow's writers want it. `file` must outlive it.
class StagedStream final : public arrow::io::OutputStream {
 public:
  explicit StagedStream(StagedFile& file) : file_(file) {}

  using OutputStream::Write;
  arrow::Status Write(const void* bytes, std::int64_t count) override {
    try {
      file_.append({static_cast<const char*>(bytes), static_cast<std::size_t>(count)});
    } catch (const SparkError& error) {
      return arrow::Status::IOError(error.what());  // Arrow also writes from destructors.
    }
    position_ += count;
    return arrow::Status::OK();
  }
  [[nodiscard]] arrow::Result<std::int64_t> Tell() const override { return position_; }
  arrow::Status Close() override {
    closed_ = true;
    return arrow::Status::OK();
  }
  [[nodiscard]] bool closed() const override { return closed_; }

 private:
  StagedFile& file_;
  std::int64_t position_ = 0;
  bool closed_ = false;
};

}  // namespace firedrill
