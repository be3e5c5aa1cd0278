#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "engine/io/json/json_cursor.hpp"
#include "engine/io/text/parse_mode.hpp"
#include "engine/io/text/value_formats.hpp"

namespace firedrill {

bool has_only_string_keys(const DataType& type);  // In every map, as the parser needs.

// Reads records straight into columns. As in Spark, a value of the wrong type becomes NULL and makes its
// record malformed, while the record's other fields stay.
class JsonParser final : public RecordParser {
 public:
  enum class Origin {
    File,  // An array gives a row for each element; a string column gets other values exactly as they stand.
    Function,  // One row for each record, which is NULL for blank text.
  };
  JsonParser(const DataType& row_type, const Options& options, const Conf& conf, Origin origin);

  void parse(std::string_view record) override;

 private:
  enum class Outcome { Whole, Partial, Failed };  // Nothing was appended for a value that failed.

  // Finds a struct's fields by name. Records tend to repeat one order, so it keeps the last record's.
  class FieldFinder {
   public:
    explicit FieldFinder(const DataType& type);
    std::optional<std::size_t> find(std::string_view name, std::size_t ordinal);
    [[nodiscard]] std::string_view last_name(std::size_t ordinal) const {
      return ordinal < last_order_.size() ? last_order_[ordinal].first : std::string_view();
    }
    [[nodiscard]] std::optional<std::size_t> last_field(std::size_t ordinal) const {
      return last_order_[ordinal].second;
    }
    std::vector<FieldFinder> children;

   private:
    std::map<std::string, std::size_t, std::less<>> by_name_;
    std::vector<std::pair<std::string, std::optional<std::size_t>>> last_order_;
  };

  Outcome read_record(JsonCursor& cursor);
  Outcome read_value(JsonCursor& cursor, FieldFinder& finder, ColumnBuilder& values);
  Outcome read_struct(JsonCursor& cursor, FieldFinder& finder, ColumnBuilder& values);
  Outcome read_list(JsonCursor& cursor, FieldFinder& finder, ColumnBuilder& values);
  bool read_plain(JsonCursor& cursor, JsonKind kind, ColumnBuilder& values);
  bool convert_number(JsonNumber number, ColumnBuilder& values);
  bool convert_string(std::string_view text, ColumnBuilder& values);
  void add_unreadable(std::string_view record, std::string reason);

  JsonSyntax syntax_;
  ValueFormats formats_;
  Origin origin_;
  FieldFinder finder_;
  std::optional<std::size_t> failed_field_;
};

}  // namespace firedrill
