#pragma once

#include <memory>
#include <set>
#include <string>

#include "engine/io/file_table.hpp"
#include "engine/tables/table_log.hpp"

namespace firedrill::tables {

// Reads lasting tables. A folder of a scenario's own Parquet data is one before it has a log.
class TableStore {
 public:
  TableStore(Runtime& runtime, const std::set<std::string>& given_locations)
      : runtime_(runtime), given_(given_locations) {}

  [[nodiscard]] bool is_given(const std::string& root) const { return given_.contains(root); }
  [[nodiscard]] bool exists(const std::string& root) const;
  [[nodiscard]] Snapshot latest(const std::string& root) const;  // An empty one if there is no table.

  // Throws if there is no table. The options may ask for an earlier version.
  [[nodiscard]] std::shared_ptr<const FileTable> open(const std::string& root, const std::string& name,
                                                      const Options& options = {}) const;
  [[nodiscard]] std::shared_ptr<const FileTable> files_of(const Snapshot& snapshot,
                                                          const std::string& name) const;
  [[nodiscard]] bool is_current(const FileTable& listing) const;
  // The same listing, unless the table has changed since. It keeps the listing's columns.
  [[nodiscard]] std::shared_ptr<const FileTable> renewed(
      const std::shared_ptr<const FileTable>& listing) const;

 private:
  [[nodiscard]] Snapshot earlier(const std::string& root, const OptionReader& options) const;

  Runtime& runtime_;
  const std::set<std::string>& given_;
};

Snapshot latest_snapshot(const FileSystem& files, const std::string& root);  // Empty if there is no log.

// Some of a listing's files. No later change of the table, and no cache of it, stands in for them.
std::shared_ptr<FileTable> pinned_files(const FileTable& table, std::span<const std::size_t> files);

[[noreturn]] void not_a_lasting_table(const std::string& name);

}  // namespace firedrill::tables
