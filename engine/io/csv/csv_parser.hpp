#pragma once

#include <string_view>
#include <vector>

#include "engine/io/csv/tokenizer.hpp"
#include "engine/io/text/parse_mode.hpp"

namespace firedrill {

// Makes one row of each record.
class CsvParser final : public RecordParser {
 public:
  // `stored` has a field for each value of a record; `wanted` has those to convert.
  CsvParser(CsvOptions options, const Schema& stored, const Schema& wanted);

  void parse(std::string_view record) override;

 private:
  bool append_value(std::string_view text, ColumnBuilder& values);
  template <class Real>
  bool append_real(std::string_view text, ColumnBuilder& values) const;

  CsvOptions options_;
  CsvTokenizer tokenizer_{options_};
  std::vector<std::size_t> positions_;  // Of each wanted field in a record.
  std::size_t stored_count_;
  // With column pruning Spark looks only at what it needs, and so misses a wrong number of values.
  std::size_t needed_count_ = SIZE_MAX;
};

}  // namespace firedrill
