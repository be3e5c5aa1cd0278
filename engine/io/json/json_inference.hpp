#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "engine/io/json/json_cursor.hpp"
#include "engine/io/text/parse_mode.hpp"
#include "engine/io/text/schema_scan.hpp"
#include "engine/io/text/value_formats.hpp"

namespace firedrill {

// Finds the struct that holds all records, as Spark's JsonInferSchema does. Fields come sorted by name.
class JsonTypeLearner final : public TypeLearner {
 public:
  JsonTypeLearner(const Options& options, const Conf& conf);

  void learn(std::string_view record) override;
  void merge(const DataType& learned);  // By another task.
  [[nodiscard]] DataType type() const override { return type_; }

  // Of one value of any kind. Throws JsonSyntaxError.
  DataType type_of(std::string_view json);
  // With strings where only nulls were seen, and without empty structs. None if nothing is left.
  [[nodiscard]] std::optional<DataType> finished(const DataType& type) const;

 private:
  [[nodiscard]] DataType wider(const DataType& a, const DataType& b) const;
  DataType read_type(JsonCursor& cursor);
  DataType read_plain_type(JsonCursor& cursor, JsonKind kind);
  bool fits(JsonCursor& cursor, const DataType& type);
  void learn_malformed(std::string_view record, std::string reason);

  JsonSyntax syntax_;
  ValueFormats formats_;
  ParseMode mode_;
  std::string corrupt_column_;
  bool case_sensitive_;
  bool primitives_as_string_;
  bool prefers_decimal_;
  bool infer_timestamp_;
  bool drop_all_null_;
  DataType type_ = DataType::struct_of({});
};

}  // namespace firedrill
