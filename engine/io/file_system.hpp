#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/column/batch.hpp"

namespace arrow::io {
class RandomAccessFile;
}

namespace firedrill {

// What splitting, pruning and size estimates read. Sizes and counts are full size.
struct Footer {
  struct Chunk {
    Bytes bytes;
    std::optional<Column> min_max;  // Two rows.
    std::optional<std::int64_t> nulls;
  };
  struct RowGroup {
    std::int64_t start = 0;
    Bytes bytes;
    std::int64_t rows = 0;
    std::vector<Chunk> chunks;  // One for each field of the schema.
  };
  Schema schema;
  Bytes length;
  std::vector<RowGroup> row_groups;
};

// A Parquet file: real, generated, or written at lesson scale. Safe to use from several threads.
class ColumnarFile {
 public:
  virtual ~ColumnarFile() = default;
  [[nodiscard]] virtual const Footer& footer() const = 0;
  // Batches of at most kBatchRows, with their weights and spreads. `fields` index the footer's schema.
  [[nodiscard]] virtual StreamPtr read(std::size_t row_group, std::span<const std::size_t> fields) const = 0;
};

// A file has bytes, or else it is virtual.
struct FileContent {
  std::shared_ptr<arrow::io::RandomAccessFile> bytes;  // Use ReadAt: it may be shared.
  std::shared_ptr<const ColumnarFile> columnar;
  std::int64_t version = 0;  // Set by open(). Never 0, and another whenever the file is replaced.
};

struct FileStatus {
  std::string path;  // Qualified.
  Bytes length;
  bool is_directory = false;
  std::int64_t modified_micros = 0;
};

// The host's files, or a scenario's store. Tasks call the const methods from several threads.
// All but qualify() take qualified paths.
class FileSystem {
 public:
  virtual ~FileSystem() = default;

  // As Spark prints it, without a closing slash: "file:/home/a/data", "s3://shop/orders".
  [[nodiscard]] virtual std::string qualify(const std::string& path) const = 0;
  [[nodiscard]] virtual std::optional<FileStatus> status(const std::string& path) const = 0;
  [[nodiscard]] virtual std::vector<FileStatus> list(const std::string& directory) const = 0;  // By name.
  [[nodiscard]] virtual std::optional<FileContent> open(const std::string& path) const = 0;
  // The version that open() would give, or 0.
  [[nodiscard]] virtual std::int64_t version(const std::string& path) const = 0;

  // Whether put() takes virtual files, which keep their rows' weights.
  [[nodiscard]] virtual bool holds_virtual_files() const = 0;
  virtual void put(const std::string& path, FileContent content) = 0;  // Makes missing directories.
  virtual void remove(const std::string& path) = 0;                    // With all below it, if it exists.
};

std::shared_ptr<FileSystem> local_file_system();

}  // namespace firedrill
