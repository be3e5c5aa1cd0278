#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "engine/column/builder.hpp"
#include "engine/io/options.hpp"
#include "engine/values/datetime_pattern.hpp"

namespace firedrill {

// How CSV and JSON spell values, under the options that both have. Each task needs a copy of its own.
class ValueFormats {
 public:
  ValueFormats(const Options& options, const Conf& conf);

  // For a date, timestamp or interval type. False, and nothing is appended, if the text is no such value.
  bool append_temporal(std::string_view text, ColumnBuilder& values);

  // For schema inference, which wants a date to have exactly its format.
  bool is_date(std::string_view text);
  bool is_timestamp(std::string_view text) { return timestamp(text, false).has_value(); }
  [[nodiscard]] bool dates_read_as_timestamps() const;

  // The values of a column that is not nested, as strings.
  Column texts(const Column& values);

 private:
  // As in Spark, a bad pattern fails only when a value needs it.
  struct Format {
    std::optional<std::string> given;
    std::string_view otherwise;
    std::optional<DatetimePattern> compiled;

    const DatetimePattern& pattern(DatetimePattern::Use use);
    std::optional<DatetimePattern::Parsed> parse(std::string_view text) {
      return pattern(DatetimePattern::Use::Parse).parse(text);
    }
  };

  std::optional<std::int32_t> date(std::string_view text);
  std::optional<std::int64_t> timestamp(std::string_view text, bool lenient);
  std::optional<std::int64_t> timestamp_ntz(std::string_view text);

  Conf conf_;
  TimeZone zone_;
  bool lenient_;  // Text that does not fit a given format is then read as a cast would.
  Format date_;
  Format timestamp_;
  Format timestamp_ntz_;
};

// Appends the value, if there is one, and tells whether there was.
template <class T>
bool append_parsed(const std::optional<T>& value, ColumnBuilder& values) {
  if (value) values.append(*value);
  return value.has_value();
}

// For an integral type.
bool append_integer(std::string_view text, ColumnBuilder& values);

}  // namespace firedrill
