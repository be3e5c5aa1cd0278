#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "engine/io/file_system.hpp"

// A lasting table is a folder of Parquet files and a log, whose numbered entries say which files count.
// The log is our own format, in a folder that no Delta reader mistakes for its own.
namespace firedrill::tables {

inline constexpr std::string_view kLastingFormat = "delta";

struct Shape {
  Schema schema;  // Partition columns keep their places. Empty if the first write is to decide.
  std::vector<std::string> partition_by;
  // The table began as a scenario's data, so files that arrive in its folder belong to it too.
  bool takes_arrivals = false;

  friend bool operator==(const Shape&, const Shape&) = default;
};

// What one statement did.
struct LogEntry {
  std::string operation;  // "WRITE", "MERGE"
  std::int64_t at_micros = 0;
  std::optional<Shape> shape;
  std::vector<FileStatus> added;
  std::vector<std::string> removed;
  bool is_blind_append = false;                                // It read nothing of the table.
  std::optional<std::pair<std::string, std::int64_t>> writer;  // txnAppId and txnVersion.
  std::vector<std::string> copied;                             // The files that COPY INTO loaded.
};

// A table as of one entry.
struct Snapshot {
  std::string root;
  std::int64_t version = -1;  // -1 before the first entry.
  Shape shape;
  std::map<std::string, FileStatus> files;
  std::set<std::string> removed;
  std::map<std::string, std::int64_t> writers;  // The last txnVersion of each.
  std::set<std::string> copied;

  void apply(const LogEntry& entry);
};

std::string entry_path(const std::string& root, std::int64_t version);
std::optional<LogEntry> read_entry(const FileSystem& files, const std::string& root, std::int64_t version);
FileContent entry_content(const std::string& root, const LogEntry& entry);
bool has_log(const FileSystem& files, const std::string& root);

// Throws NOT_SUPPORTED if the path is, or is inside, a table of the real Delta protocol.
void refuse_real_delta(const FileSystem& files, const std::string& path);
// The lasting table whose data the path is part of, if any.
std::optional<std::string> enclosing_table(const FileSystem& files, const std::string& path);

}  // namespace firedrill::tables
