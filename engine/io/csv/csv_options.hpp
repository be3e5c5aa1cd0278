#pragma once

#include <string>

#include "engine/io/text/value_formats.hpp"
#include "engine/values/charset.hpp"

namespace firedrill {

// Spark's CSV options with their defaults. A character that is 0 is switched off.
struct CsvOptions {
  enum class Use { Read, Write };
  CsvOptions(const Options& options, const Conf& conf, Use use);

  ValueFormats formats;
  std::string separator;
  std::string line_separator;  // Empty unless given.
  char quote;
  char escape;
  char escape_of_escape;
  char comment;
  bool header;
  bool multi_line;
  bool trim_leading;
  bool trim_trailing;
  std::string null_value;
  std::string empty_value;
  Charset charset;

  // Reading.
  bool infer_schema;
  bool prefer_date;
  bool enforce_schema;
  bool prune_columns;
  bool stop_at_closing_quote;  // After a stray quote; else the value runs to the next separator.
  std::size_t max_columns;
  std::size_t max_characters;
  std::string nan;
  std::string positive_infinity;
  std::string negative_infinity;

  // Writing.
  bool quote_all;
  bool quote_if_quoted;  // A quote inside a value makes the value quoted.
};

constexpr bool is_csv_space(char letter) { return static_cast<unsigned char>(letter) <= ' '; }

}  // namespace firedrill
