#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "engine/io/file_system.hpp"
#include "sim/scenario/data/column_reader.hpp"
#include "sim/scenario/user_files.hpp"

namespace firedrill::sim {

// The user's files that `from` names. The store shows them; nothing writes them.
class OwnFiles {
 public:
  OwnFiles(const yaml::Node& from, const Confinement& confinement);

  [[nodiscard]] bool is_one_file() const { return files_.front() == root_; }
  [[nodiscard]] bool are_parquet() const;
  [[nodiscard]] std::int64_t count() const { return std::ssize(files_); }
  [[nodiscard]] std::int64_t count_lines() const;
  // Each file's path below the folder, and its content.
  [[nodiscard]] std::vector<std::pair<std::string, FileContent>> contents() const;

  // All rows of the Parquet files. Rejects other formats; `purpose` says what the rows are needed for.
  [[nodiscard]] Table read_rows(std::string_view purpose) const;

 private:
  Place place_;
  std::filesystem::path root_;
  std::vector<std::filesystem::path> files_;
};

// A sample that stands for `full_rows` rows. A column of mostly rare values is taken for a key, whose
// distinct values grow with the table. Other columns, and a key's frequent values, are categories.
GeneratedRows scaled_sample(const Table& sample, std::int64_t full_rows);

}  // namespace firedrill::sim
