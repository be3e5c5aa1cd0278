#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/io/csv/csv_options.hpp"

namespace firedrill {

// Cuts a record into values. Where quotes are unbalanced it gives what univocity, Spark's parser, gives.
class CsvTokenizer {
 public:
  explicit CsvTokenizer(const CsvOptions& options) : options_(options) {}

  // The first `most` values. An empty one becomes the null value, or the empty value if it was quoted.
  // They are valid until the next call.
  std::span<const std::string_view> split(std::string_view record, std::size_t most = SIZE_MAX);

  // The length of the record at the front of `text`: up to the first `line_end` outside quotes.
  std::size_t measure(std::string_view text, char line_end);

 private:
  std::optional<std::size_t> split_plain(std::string_view record, std::size_t most);
  void read_values(std::string_view text, int line_end, std::size_t most);
  [[nodiscard]] bool at_separator(const char* at) const;
  [[nodiscard]] bool at_value_end(const char* at) const {
    return at == end_ || *at == line_end_ || at_separator(at);
  }
  void skip_spaces();
  std::string_view read_plain();
  std::string_view read_quoted();
  std::string_view read_with_escapes();
  bool close_or_continue(std::string& value);

  const CsvOptions& options_;
  const char* at_ = nullptr;
  const char* end_ = nullptr;
  int line_end_ = 0;  // A character, or a number that none has.
  std::vector<std::string_view> values_;
  std::vector<std::string_view> plain_values_;  // Longer than what it holds.
  std::deque<std::string> unescaped_;
};

}  // namespace firedrill
