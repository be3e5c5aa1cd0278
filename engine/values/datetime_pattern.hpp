#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/values/time_zone.hpp"

namespace firedrill {

// A Java datetime pattern such as "yyyy-MM-dd'T'HH:mm:ss[.SSS][XXX]", as Spark uses one, in US English.
// Compile it once; it is safe to share between threads.
class DatetimePattern {
 public:
  enum class Use { Format, Parse };
  DatetimePattern(std::string_view pattern, Use use);  // Throws Spark's error for a bad pattern.

  // With the default zone it prints a TIMESTAMP_NTZ, or a date as days * kMicrosPerDay.
  [[nodiscard]] std::string format(std::int64_t micros, const TimeZone& zone = {}) const;

  // The same in place, where there are room() bytes. Returns the end.
  char* write(char* out, std::int64_t micros, const TimeZone& zone) const;
  [[nodiscard]] std::size_t room() const { return room_; }

  [[nodiscard]] bool shows_only_the_day() const;

  struct Parsed {
    std::int64_t local_micros = 0;
    std::optional<TimeZone> zone;  // If the text names one.

    [[nodiscard]] std::int32_t days() const { return day_of_micros(local_micros); }
    [[nodiscard]] std::int64_t instant(const TimeZone& otherwise) const {
      return (zone ? *zone : otherwise).to_utc(local_micros);
    }
  };
  // If the text does not fit, `reason` gets Java's message.
  [[nodiscard]] std::optional<Parsed> parse(std::string_view text, std::string* reason = nullptr) const;

  // A run of one letter, or literal text (letter 0), or the bracket of an optional section.
  struct Part {
    char letter = 0;
    int count = 0;
    std::string text;
    int reserved = 0;  // Digits that a number of free width leaves to the numbers right after it.
  };

 private:
  void find_fixed_layout();
  char* write_fixed_layout(char* out, const CivilDate& date, std::int64_t time) const;
  [[nodiscard]] std::optional<std::int64_t> parse_fixed_layout(std::string_view text) const;

  std::vector<Part> parts_;
  std::size_t room_ = 0;
  // The first parts, as long as they are like those of "dd/MM/yyyy HH:mm": their text with a 0 for each
  // digit.
  std::size_t fixed_parts_ = 0;
  std::string fixed_layout_;
  std::array<int, 6> fixed_places_{};  // Where the year, month, day, hour, minute and second are, or -1.
};

std::string_view month_name(int month);                  // From 1.
std::string_view weekday_name(int weekday);              // Monday is 0.
std::string missing_day_message(const CivilDate& date);  // Java's words for 30 February.

}  // namespace firedrill
