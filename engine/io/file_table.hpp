#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/expr/scalar_function.hpp"
#include "engine/io/file_system.hpp"
#include "engine/io/options.hpp"
#include "engine/runtime/runtime.hpp"

namespace firedrill {

struct ReadRequest;

// An entry in a lasting table's log.
struct TableVersion {
  std::int64_t number = 0;
  std::int64_t stamp = 0;  // Tells it from that of an earlier table in the same place.
};

// Files as they were listed when a program read them.
struct FileTable {
  std::string format;  // "parquet", "csv", "json" or "text".
  Options options;
  std::vector<std::string> roots;
  std::string name;  // Of the catalog's table, if it is one.
  Schema data_schema;
  Schema partition_schema;
  std::vector<FileStatus> files;
  Batch partition_values;                     // One row for each file.
  std::optional<TableVersion> version;        // Of a lasting table.
  bool pinned = false;                        // No later listing stands in for it.
  std::shared_ptr<const ReadRequest> stream;  // Set if it stands for a stream's source.

  [[nodiscard]] Schema schema() const;  // The data columns, then the other partition columns.
  [[nodiscard]] bool is_splittable(const FileStatus& file) const;
};

struct ReadRequest {
  std::string format = "parquet";
  std::vector<std::string> paths;
  Options options;
  std::optional<Schema> schema;
  std::string table;                           // A catalog table's name. Its folder may be empty or missing.
  std::vector<std::string> partition_columns;  // A catalog table's; they are in `schema`.
};

// Lists the files and infers the schema, with the jobs that Spark would run for that.
std::shared_ptr<const FileTable> open_table(const ReadRequest& request, Runtime& runtime);
void infer_data_schema(FileTable& table, Runtime& runtime);  // Again, from the files that it has now.

struct FileSplit {
  std::size_t file = 0;  // Index into FileTable::files.
  std::int64_t start = 0;
  Bytes length;
};

// Cuts the chosen files into splits and packs those into tasks, as Spark's FilePartition does.
std::vector<std::vector<FileSplit>> pack_splits(const FileTable& table, std::span<const std::size_t> files,
                                                const Conf& conf, int default_parallelism);

struct ScanRequest {
  std::shared_ptr<const FileTable> table;
  Exprs columns;  // Attributes, named as in the table's schema.
  Exprs filters;  // Over `columns`. They skip what Spark's reader would skip; a Filter above does the rest.
  // Set if a limit directly above takes only so many rows. Text is read row by row, so it stops there.
  std::optional<std::int64_t> limit;
};

// On the driver, before any task. Throws if Spark refuses the scan.
void check_scan(const ScanRequest& scan, const Conf& conf);
// Whether Spark hands this condition to a file reader: what explain() lists as PushedFilters.
bool is_pushable_filter(const ExprPtr& condition);

// One task's splits, in order. It logs opening, reading and decoding, and keeps `input_file` up to date.
// All arguments must outlive the stream.
StreamPtr read_splits(const ScanRequest& scan, std::span<const FileSplit> splits, const FileSystem& files,
                      const Conf& conf, WorkProfile& profile, EvalContext& context);

}  // namespace firedrill
