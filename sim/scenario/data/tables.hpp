#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sim/scenario/data/dataset.hpp"
#include "sim/scenario/data/own_files.hpp"

namespace firedrill::sim {

struct DataOptions {
  std::uint64_t seed = 0;
  std::optional<std::int64_t> scale;  // Else the least power of ten that keeps each table small.
  std::vector<yaml::NodePtr> events;  // Unchecked. Hot values must exist as keys, and added rows count.
  std::int64_t start_micros = 0;
  Duration until{};
  yaml::NodePtr scenario;  // Kept alive, since rows are also made while it runs.
};

struct NamedTable {
  std::vector<std::string> name;
  std::string location;
};

std::string data_location(const FileSystem& store, const yaml::Node& name);  // Of a key of `data`.

// A scenario's `data`, read and put into a store.
class Tables {
 public:
  Tables(const yaml::Node* data, DataOptions options, const Confinement& confinement,
         std::shared_ptr<FileSystem> store);

  [[nodiscard]] std::vector<NamedTable> named_tables() const;
  [[nodiscard]] std::int64_t largest_weight() const;

  // Each takes the `data` of an event, and rejects one that names no entry.
  std::shared_ptr<Dataset> dataset(const yaml::Node& name);
  // The same, for an event that changes values: the user's own files give way to a copy of their rows.
  std::shared_ptr<Dataset> changeable_dataset(const yaml::Node& name);
  const GeneratedRows& rows(const yaml::Node& name);
  // More files with the entry's columns, but for those that `columns` describes anew.
  FileGroup more_files(const yaml::Node& name, const yaml::Node& rows, const yaml::Node* files,
                       const yaml::Node* columns);

  // New rows in as many files as those that more_files() gave.
  FileGroup same_again(const yaml::Node& name, const FileGroup& model, const yaml::Node* columns);
  // Counts files that are sure to arrive against the limit now, and not once the run has made them.
  void expect_files(std::int64_t count, const Place& place);

  [[nodiscard]] bool has_daily_data() const;
  void add_days_until(Duration elapsed);  // The partitions of days that have begun by then, in UTC.

 private:
  struct Daily {
    std::int64_t rows = 0;
    double jitter = 0;
    std::int32_t next_day = 0;
  };
  struct Size {
    std::int64_t rows = 0;   // At full size.
    std::int64_t files = 0;  // 0 to go by the bytes.
    Place place;
  };
  struct Entry {
    yaml::NodePtr key;
    std::vector<std::string> table_name;  // Empty for a path.
    std::shared_ptr<Dataset> dataset;
    Size size;
    const yaml::Node* columns = nullptr;
    std::optional<OwnFiles> own;
    std::optional<Daily> daily;  // `size` is then that of its first day.
    bool shows_own_files = false;
    std::map<std::int64_t, std::shared_ptr<const GeneratedRows>> rows_by_scale;  // Null while being made.
  };

  static Size read_size(const yaml::Node* rows, const yaml::Node* files, const Place& place);
  void add_entry(const yaml::Entry& written, const Confinement& confinement);
  [[nodiscard]] std::string location_of(const yaml::Node& name) const;
  Entry& find(const yaml::Node& name);
  std::int64_t default_scale();
  void pin(const yaml::Node& hot_key);

  std::shared_ptr<const GeneratedRows> rows_at(Entry& entry, std::int64_t scale, const Place& wanted_at);
  static GeneratedRows own_rows(const Entry& entry);
  GeneratedRows generate(Entry& entry, const Size& size, std::int64_t scale, const yaml::Node* changes,
                         std::int64_t salt);
  void expect_daily_files();
  void count_files(std::int64_t more, const Place& place);
  FileGroup cut_into_files(std::shared_ptr<const GeneratedRows> rows, const GeneratedRows& whole,
                           const Size& size);
  void store_rows(Entry& entry);
  void store_own_files(Entry& entry);

  void read_daily(const yaml::Node& node, const yaml::Node* files, Entry& entry);
  [[nodiscard]] std::int64_t rows_of_day(const Entry& entry, std::int32_t day) const;
  [[nodiscard]] std::int32_t day_at(Duration elapsed) const;
  [[nodiscard]] std::int64_t planned_rows(const Entry& entry) const;
  FileGroup files_like(const FileGroup& model, Entry& entry, const Size& size, const yaml::Node* columns,
                       std::int64_t salt);

  DataOptions options_;
  std::int64_t scale_ = 1;
  std::shared_ptr<FileSystem> store_;
  std::map<std::string, Entry> entries_;                          // By location.
  std::map<std::pair<std::string, std::string>, Integers> pins_;  // By location and column.
  std::int64_t files_ = 0;
  std::int64_t expected_files_ = 0;  // Counted already, but yet to arrive.
  int depth_ = 0;                    // Of references that are being followed.
};

}  // namespace firedrill::sim
