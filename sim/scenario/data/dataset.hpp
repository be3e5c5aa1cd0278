#pragma once

#include <memory>
#include <string>
#include <vector>

#include "engine/io/parquet/virtual_file.hpp"
#include "sim/scenario/data/column_reader.hpp"

namespace firedrill::sim {

// Generated rows, cut evenly into files.
struct FileGroup {
  std::shared_ptr<const GeneratedRows> rows;
  ColumnCosts costs;
  std::int64_t files = 0;
};

// One entry under `data`: its files in the store, counted from 0, and the faults that befall them.
// A fault passes over a file that has not arrived yet, or that the program has replaced or removed.
class Dataset {
 public:
  Dataset(std::shared_ptr<FileSystem> store, std::string location)
      : store_(std::move(store)), location_(std::move(location)) {}

  [[nodiscard]] const std::string& location() const { return location_; }
  [[nodiscard]] std::int64_t files() const { return std::ssize(files_); }        // Also those yet to arrive.
  [[nodiscard]] std::int64_t generated_rows() const { return generated_rows_; }  // The same, at full size.
  [[nodiscard]] bool has_rows(std::int64_t generated_file) const;
  [[nodiscard]] std::int64_t largest_weight() const { return largest_weight_; }

  [[nodiscard]] const FileGroup& first_group() const { return groups_.front().made; }

  // From now on, files arrive in this folder, and events count files from the next that is planned.
  void begin_partition(const std::string& folder);
  [[nodiscard]] std::int64_t numbered_files() const;  // That an event may name.
  [[nodiscard]] std::int64_t file_numbered(std::int64_t number) const { return first_numbered_ + number; }

  void add_own_file(const std::string& path, FileContent content);
  void remove_own_files();
  // Numbers the group's files. They appear once the group that it returns is published.
  std::size_t plan(FileGroup group);
  void publish(std::size_t group);

  void delete_file(std::int64_t file);
  void corrupt_file(std::int64_t file);
  // `rows` is a count at full size. A second hot key of one column takes other rows than the first.
  void set_hot_key(std::size_t field, const Column& value, std::int64_t rows);
  void set_bad_value(std::size_t field, const Column& value, std::int64_t file);

  // A value that replaces the generated one in some rows.
  struct Overwrite {
    std::size_t field;
    Column value;
    bool scattered;  // Whether [begin, end) counts rows in a scattered order, or as they lie.
    std::int64_t begin;
    std::int64_t end;
  };

 private:
  struct Group {
    FileGroup made;
    std::int64_t first_file = 0;
    bool published = false;
    std::vector<Overwrite> overwrites;
  };
  struct File {
    std::string path;
    std::int64_t version = 0;  // Of what we last put there.
  };

  [[nodiscard]] std::size_t group_of(std::int64_t file) const;
  [[nodiscard]] bool is_intact(std::int64_t file) const;
  void put(std::int64_t file, FileContent content);
  void write_files(const Group& group, std::int64_t first, std::int64_t count, bool only_intact);

  std::shared_ptr<FileSystem> store_;
  std::string location_;
  std::string folder_ = location_;
  std::int64_t first_numbered_ = 0;
  std::int64_t generated_rows_ = 0;
  std::vector<Group> groups_;
  std::vector<File> files_;
  std::int64_t largest_weight_ = 1;
};

}  // namespace firedrill::sim
