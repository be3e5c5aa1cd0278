#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/io/csv/tokenizer.hpp"
#include "engine/io/text/schema_scan.hpp"

namespace firedrill {

// The columns that the first record makes, all strings: its values if it is a header, else _c0, _c1 and so
// on.
Schema csv_columns(std::string_view first_record, const CsvOptions& options, const Conf& conf);

// Finds the narrowest type of each column, as Spark's CSVInferSchema does.
class CsvTypeLearner final : public TypeLearner {
 public:
  // Records that equal the `header` are passed over.
  CsvTypeLearner(CsvOptions options, Schema columns, std::optional<std::string> header = std::nullopt);

  void learn(std::string_view record) override;
  void merge(const DataType& learned);  // By another task.
  [[nodiscard]] DataType type() const override { return DataType::struct_of(columns_); }
  [[nodiscard]] Schema schema() const;  // A column without a value is a string.

 private:
  DataType type_of(std::string_view text, const DataType& so_far);
  [[nodiscard]] DataType wider(const DataType& a, const DataType& b) const;

  CsvOptions options_;
  CsvTokenizer tokenizer_{options_};
  Schema columns_;
  std::optional<std::string> header_;
};

}  // namespace firedrill
