#pragma once

#include <string>
#include <vector>

#include "engine/io/file_format.hpp"

namespace firedrill {

// Where a write puts which columns.
struct WriteLayout {
  Conf conf;
  std::shared_ptr<const FileSystem> files;
  std::string root;
  OutputFormat output;
  Schema data_schema;
  Schema partition_schema;
  std::vector<std::size_t> data_columns;  // Indexes into a batch.
  std::vector<std::size_t> partition_columns;
  std::int64_t max_rows = 0;  // In a file; no limit unless positive.
};

// One task's files, staged and still without names.
struct WrittenFiles {
  struct File {
    std::string directory;
    int number = 0;  // Among the task's files in that directory.
    FileContent content;
  };
  int partition = 0;
  std::vector<File> files;
};

WrittenFiles write_task_files(const WriteLayout& layout, int partition, BatchStream& rows,
                              WorkProfile& profile);

}  // namespace firedrill
