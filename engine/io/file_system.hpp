#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/base/error.hpp"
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
  // Why Spark can infer no schema from this file. The column at fault has the null type in `schema`.
  std::optional<SparkError> refusal;
};

// A Parquet file: real, generated, or written at lesson scale. Safe to use from several threads.
class ColumnarFile {
 public:
  virtual ~ColumnarFile() = default;
  [[nodiscard]] virtual const Footer& footer() const = 0;
  // Batches of at most kBatchRows, with their weights and spreads. `fields` index the footer's schema.
  [[nodiscard]] virtual StreamPtr read(std::size_t row_group, std::span<const std::size_t> fields) const = 0;
  // Every value of the field in that row group, if all of its pages are encoded by a dictionary.
  [[nodiscard]] virtual std::optional<Column> dictionary(std::size_t /*row_group*/,
                                                         std::size_t /*field*/) const {
    return std::nullopt;
  }
};

// A file has bytes, or else it is virtual.
struct FileContent {
  std::shared_ptr<arrow::io::RandomAccessFile> bytes;  // Use ReadAt: it may be shared.
  std::shared_ptr<const ColumnarFile> columnar;
  std::int64_t version = 0;  // Set by open(). Never 0, and another whenever the file is replaced.
  std::int64_t weight = 1;   // Of a text file at lesson scale: each line stands for this many.

  static FileContent of_bytes(std::string bytes);
  static FileContent of_host_file(const std::string& path);  // Read on demand, and never written.
  [[nodiscard]] std::string all_bytes() const;               // Of a small file. Empty if it is virtual.
  [[nodiscard]] Bytes length() const;                        // At full size.
};

struct FileStatus {
  std::string path;  // Qualified.
  Bytes length;
  bool is_directory = false;
  std::int64_t modified_micros = 0;
};

// A file that is being written. It leaves no trace unless its content is put.
class StagedFile {
 public:
  virtual ~StagedFile() = default;
  virtual void append(std::string_view bytes) = 0;
  virtual FileContent finish() = 0;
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
  // Puts the files, then removes the `stale` paths. If one cannot be put, none is and nothing is removed.
  virtual void publish(std::span<const std::pair<std::string, FileContent>> files,
                       std::span<const std::string> stale);
  // Bytes that are to be put at `path`, held where they cost little until then. For tasks.
  [[nodiscard]] virtual std::unique_ptr<StagedFile> stage(const std::string& path) const;
};

std::shared_ptr<FileSystem> local_file_system();

// A simulated store, which never touches the host. It takes any scheme; a path without one is under
// "dbfs:/". A directory exists while a file is below it. `now_micros` dates the files.
std::shared_ptr<FileSystem> memory_file_system(std::function<std::int64_t()> now_micros = {});

}  // namespace firedrill
