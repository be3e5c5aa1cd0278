#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "engine/io/file_table.hpp"

namespace firedrill {

enum class SaveMode { ErrorIfExists, Append, Overwrite, Ignore };

using NamedFiles = std::vector<std::pair<std::string, FileContent>>;

struct WriteRequest {
  std::string format = "parquet";  // Also "noop".
  std::string path;
  SaveMode mode = SaveMode::ErrorIfExists;
  Options options;
  std::vector<std::string> partition_by;
  std::function<void(NamedFiles)> receive;  // If set, the job's commit puts no file, but hands all to this.
};

// No file appears, and none goes, before commit(). So a write that fails leaves all as it was.
class WriteJob {
 public:
  virtual ~WriteJob() = default;

  // On any host thread; see Stage::compute. Rows come sorted by the partition columns.
  [[nodiscard]] virtual std::shared_ptr<const WrittenFiles> write_task(int partition, BatchStream& rows,
                                                                       WorkProfile& profile) const = 0;
  virtual void commit(std::span<const std::shared_ptr<const WrittenFiles>> tasks) = 0;

  std::string format;
  std::string path;                            // Qualified.
  std::vector<std::size_t> partition_columns;  // Indexes into the schema.
};

// Checks the options, the schema and the mode. Null if the mode says that there is nothing to do.
std::shared_ptr<WriteJob> begin_write(const WriteRequest& request, const Schema& schema, Runtime& runtime);

}  // namespace firedrill
