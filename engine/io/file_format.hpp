#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "engine/io/file_table.hpp"

namespace firedrill {

// A split whose file is open. What the references name outlives the stream that reads it.
struct OpenSplit {
  const FileTable& table;
  FileSplit split;
  FileContent content;
  const Conf& conf;
  WorkProfile& profile;
  Exprs columns;  // Attributes of the data schema.
  Exprs filters;  // Pushable ones over those.
  std::optional<std::int64_t> limit;

  [[nodiscard]] const FileStatus& file() const { return table.files[split.file]; }
};

// Writes one file.
class FileEncoder {
 public:
  virtual ~FileEncoder() = default;
  virtual void write(const Batch& rows) = 0;
  virtual FileContent finish() = 0;
};

struct OutputFormat {
  std::string extension;  // ".snappy.parquet"
  work::Operation operation;
  // On any thread.
  std::function<std::unique_ptr<FileEncoder>(const FileSystem& files, const std::string& path)> open;
};

struct FileFormat {
  std::string_view name;
  std::string_view title;  // As in Spark's errors.
  bool (*holds)(const DataType& type);
  // Throws for a bad option, and for what the format cannot read under that schema, if there is one yet.
  void (*check_read)(const Options& options, const Schema& schema, const Conf& conf);
  std::optional<Schema> (*infer_schema)(const FileTable& table, Runtime& runtime);
  StreamPtr (*read)(OpenSplit split);
  OutputFormat (*prepare_write)(const Schema& schema, const Options& options, const Conf& conf);
};

extern const FileFormat kParquetFormat;
extern const FileFormat kCsvFormat;
extern const FileFormat kJsonFormat;
extern const FileFormat kTextFormat;

const FileFormat& find_format(std::string_view name);  // In any case. Throws for any other.

void check_types(const FileFormat& format, const Schema& schema);
void check_distinct_names(const Schema& schema, const Conf& conf);  // At every depth.
std::optional<std::size_t> find_field(const Schema& schema, std::string_view name, const Conf& conf);

}  // namespace firedrill
