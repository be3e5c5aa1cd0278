#pragma once

#include <algorithm>
#include <optional>

#include "engine/column/builder.hpp"
#include "engine/values/datetime_pattern.hpp"

namespace firedrill::scalars {

inline void append_formatted(ColumnBuilder& out, const DatetimePattern& pattern, std::int64_t micros,
                             const TimeZone& zone) {
  out.append_written(pattern.room(), [&](char* first) { return pattern.write(first, micros, zone); });
  out.end_string();
}

// The texts of a run of days, for a pattern that shows no time. Data spans few days, so the rows of a task
// take their texts from here, and their codes serve what is done with them next.
class DayTexts {
 public:
  // None if the days lie too far apart for the rows seen so far.
  std::optional<Column> look_up(const Column& days, const DatetimePattern& pattern) {
    std::int32_t least = INT32_MAX;
    std::int32_t most = INT32_MIN;
    for (std::int64_t row = 0; row < days.size(); ++row) {
      least = std::min(least, days.is_valid(row) ? days.at<std::int32_t>(row) : INT32_MAX);
      most = std::max(most, days.is_valid(row) ? days.at<std::int32_t>(row) : INT32_MIN);
    }
    credit_ += days.size();
    if (least > most || ((least < first_ || most >= first_ + count_) && !cover(least, most, pattern)))
      return std::nullopt;
    const Column codes = generate_column<RowIndex>(TypeKind::Integer, days.size(), [&](std::int64_t row) {
      return static_cast<RowIndex>(days.is_valid(row) ? days.at<std::int32_t>(row) - first_ : count_);
    });
    const auto coding = std::make_shared<const Coding>(texts_, codes);
    return take(texts_, coding->rows()).with_coding(coding);
  }

 private:
  bool cover(std::int64_t least, std::int64_t most, const DatetimePattern& pattern) {
    constexpr std::int64_t kMostDays = 40'000;
    const std::int64_t first = count_ == 0 ? least : std::min(least, first_);
    const std::int64_t count = std::max(most + 1, count_ == 0 ? least : first_ + count_) - first;
    if (count > std::min(credit_ / 2, kMostDays) || std::abs(first) > INT64_MAX / kMicrosPerDay - kMostDays)
      return false;
    credit_ -= 2 * count;
    ColumnBuilder texts(TypeKind::String, count + 1);
    for (std::int64_t day = first; day < first + count; ++day)
      append_formatted(texts, pattern, day * kMicrosPerDay, {});
    texts.append_null();
    texts_ = texts.finish();
    first_ = first;
    count_ = count;
    return true;
  }

  std::int64_t credit_ = 0;  // Rows that have not yet paid for a text.
  std::int64_t first_ = 0;
  std::int64_t count_ = 0;
  Column texts_;  // And then a NULL.
};

}  // namespace firedrill::scalars
