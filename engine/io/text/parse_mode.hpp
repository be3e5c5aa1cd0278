#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/base/conf.hpp"
#include "engine/base/error.hpp"
#include "engine/column/builder.hpp"
#include "engine/io/options.hpp"

// Records that become rows, and what happens to those that are malformed.
namespace firedrill {

struct BadRecord {
  std::int64_t row = 0;  // It holds what could be read.
  std::string text;
  std::string reason;
  std::optional<std::size_t> field;  // The first that could not be read, if the fault lies in one.
  bool is_unreadable = false;        // No field could be read.
};

std::string unreadable_field(const Field& field);  // A reason.

struct ParsedRecords {
  Column rows;
  std::vector<BadRecord> bad;  // By row.
};

class RecordParser {
 public:
  explicit RecordParser(const DataType& row_type) : rows_(row_type, kExpectedRows) {}
  virtual ~RecordParser() = default;

  virtual void parse(std::string_view record) = 0;  // Gives any number of rows.
  void add_null_row() { rows_.append_null(); }
  void drop_unfinished_row() { rows_.truncate(rows_.size()); }  // After parse() has thrown.

  [[nodiscard]] std::int64_t size() const { return rows_.size(); }
  ParsedRecords take() { return {rows_.finish(), std::exchange(bad_, {})}; }

 protected:
  static constexpr std::int64_t kExpectedRows = 64;
  ColumnBuilder rows_;
  std::vector<BadRecord> bad_;
};

enum class ParseMode { Permissive, DropMalformed, FailFast };
ParseMode parse_mode(const Options& options);
std::string corrupt_column_name(const Options& options, const Conf& conf);

// The fields that records hold. Throws if the corrupt-record column is not a string.
Schema without_corrupt_column(Schema schema, std::string_view name);
// One column for each field of `schema`, of which the parser knew all but the corrupt-record column.
std::vector<Column> with_corrupt_column(const ParsedRecords& records, const Schema& schema,
                                        std::string_view name);

SparkError fail_fast_error(const BadRecord& record);

}  // namespace firedrill
