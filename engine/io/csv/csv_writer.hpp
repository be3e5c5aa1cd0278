#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/io/csv/csv_options.hpp"
#include "engine/values/text_buffer.hpp"

namespace firedrill {

// Writes records without their line ends. Each task needs a copy of its own.
class CsvWriter {
 public:
  explicit CsvWriter(CsvOptions options);

  void write_header(const Schema& schema, TextBuffer& out) const;

  void load(std::span<const Column> columns);  // Spells out a batch's values, column by column.
  void write_row(std::int64_t row, TextBuffer& out) const;

 private:
  Column texts_of(const Column& values);
  void write_value(std::string_view text, bool is_first, TextBuffer& out) const;
  [[nodiscard]] bool needs_quotes(std::string_view text, bool is_first) const;

  CsvOptions options_;
  std::array<bool, 256> may_need_quotes_{};
  struct Texts {
    Column values;
    bool may_need_quotes;  // For a character anywhere in a value.
  };
  std::vector<Texts> texts_;
};

}  // namespace firedrill
