#include "engine/values/datetime_pattern.hpp"

#include <array>
#include <span>

#include <fmt/format.h>

#include "engine/base/error.hpp"
#include "engine/values/decimal.hpp"
#include "engine/values/digits.hpp"
#include "engine/values/number_text.hpp"

// Compiling and formatting. Parsing is in datetime_parser.cpp.
namespace firedrill {
namespace {

using PatternPart = DatetimePattern::Part;

bool is_pattern_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

// As Spark does, tell a pattern that only its old formatter took from one that was never right.
[[noreturn]] void reject_pattern(std::string_view pattern, char letter) {
  if (std::string_view("GyYMLwWDdFEuaHkKhmsSzZ]{}#").contains(letter)) {
    fail(
        ErrorClass::Upgrade, "INCONSISTENT_BEHAVIOR_CROSS_VERSION.DATETIME_PATTERN_RECOGNITION",
        fmt::format("You may get a different result due to the upgrading to Spark >= 3.0:\nFail to recognize "
                    "'{}' pattern in the DateTimeFormatter.",
                    pattern));
  }
  fail(ErrorClass::Runtime, "INVALID_DATETIME_PATTERN.WITH_SUGGESTION",
       fmt::format("Unrecognized datetime pattern: '{}'.", pattern));
}

void check_pattern_letter(std::string_view pattern, char letter, int count, DatetimePattern::Use use) {
  const auto among = [letter](std::string_view letters) { return letters.contains(letter); };
  if (among("ec")) {
    fail(ErrorClass::IllegalArgument, "INCONSISTENT_BEHAVIOR_CROSS_VERSION.DATETIME_WEEK_BASED_PATTERN",
         fmt::format("You may get a different result due to the upgrading to Spark >= 3.0:\nAll week-based "
                     "patterns are unsupported since Spark 3.0, detected week-based character: {}.",
                     letter));
  }
  if (among("ABnNp") || (use == DatetimePattern::Use::Parse && among("qQ"))) {
    fail(ErrorClass::IllegalArgument, "INVALID_DATETIME_PATTERN.ILLEGAL_CHARACTER",
         fmt::format(
             "Unrecognized datetime pattern: {}. Illegal pattern character found in datetime pattern: {}.",
             pattern, letter));
  }
  const int most = among("aF")         ? 1
                   : among("dHkKhmsV") ? 2
                   : among("D")        ? 3
                   : among("GMLEQqzO") ? 4
                   : among("XxZ")      ? 5
                   : among("y")        ? 6
                   : among("S")        ? 9
                                       : 0;
  if (count > most || (letter == 'V' && count != 2) || (letter == 'O' && count != 1 && count != 4) ||
      (use == DatetimePattern::Use::Parse && among("EF")))
    reject_pattern(pattern, letter);
}

// Reads 'text' from `at`, in which '' is a quote.
std::string quoted_pattern_text(std::string_view pattern, std::size_t& at) {
  std::string text;
  for (++at;; ++at) {
    if (at == pattern.size()) reject_pattern(pattern, '\'');
    if (pattern[at] == '\'' && (++at == pattern.size() || pattern[at] != '\'')) break;
    text += pattern[at];
  }
  return text.empty() ? "'" : text;
}

bool is_fixed_number(const PatternPart& part) {
  return (std::string_view("MLdHkKhmsy").contains(part.letter) && part.count == 2) ||
         (part.letter == 'D' && part.count == 3);
}

void append_text(char*& out, std::string_view text) { out = write_text(out, text); }

[[gnu::always_inline]] inline void append_padded(char*& out, std::int64_t value, int width) {
  out = width == 2 && value < 100 ? write_two_digits(out, value) : write_digits(out, value, width);
}

void append_offset(char*& out, const PatternPart& part, int offset) {
  const bool localized = part.letter == 'O' || (part.letter == 'Z' && part.count == 4);
  if (localized) append_text(out, "GMT");
  if (offset == 0 && localized) return;
  if (offset == 0 && (part.letter == 'X' || (part.letter == 'Z' && part.count == 5)))
    return append_text(out, "Z");
  const int style = part.letter == 'Z' && part.count < 4 ? 2 : part.count;
  const bool colons = localized || style == 3 || style == 5;
  const int size = std::abs(offset);
  *out++ = offset < 0 ? '-' : '+';
  append_padded(out, size / 3600, localized && style == 1 ? 1 : 2);
  const auto append_field = [&](int value) {
    if (colons) *out++ = ':';
    append_padded(out, value, 2);
  };
  if (style > 1 || size % 3600 != 0) append_field(size / 60 % 60);
  if ((style >= 4 || localized) && size % 60 != 0) append_field(size % 60);
}

void append_date_part(char*& out, const PatternPart& part, std::int64_t days, const CivilDate& date,
                      bool with_era) {
  const auto append_name = [&](std::string_view name) {
    append_text(out, part.count == 4 ? name : name.substr(0, 3));
  };
  const int quarter = (date.month + 2) / 3;
  switch (part.letter) {
    case 'G':
      append_text(out, part.count == 4 ? (date.year > 0 ? "Anno Domini" : "Before Christ")
                       : date.year > 0 ? "AD"
                                       : "BC");
      return;
    case 'y': {
      const std::int64_t year = with_era && date.year <= 0 ? 1 - date.year : date.year;
      if (part.count == 2) return append_padded(out, std::abs(year) % 100, 2);
      if (year < 0) *out++ = '-';
      if (part.count >= 4 && year >= kPowersOfTen[part.count]) *out++ = '+';
      return append_padded(out, std::abs(year), part.count);
    }
    case 'M':
    case 'L':
      return part.count <= 2 ? append_padded(out, date.month, part.count)
                             : append_name(month_name(date.month));
    case 'd':
      return append_padded(out, date.day, part.count);
    case 'D':
      return append_padded(out, day_of_year(days), part.count);
    case 'E':
      return append_name(weekday_name(weekday_of(days)));
    case 'F':
      return append_padded(out, (date.day - 1) / 7 + 1, 1);
    default:
      if (part.count <= 2) return append_padded(out, quarter, part.count);
      append_text(out, part.count == 3
                           ? fmt::format("Q{}", quarter)
                           : fmt::format("{} quarter", std::array{"1st", "2nd", "3rd", "4th"}[quarter - 1]));
  }
}

void append_time_part(char*& out, const PatternPart& part, std::int64_t time) {
  const std::int64_t hour = time / kMicrosPerHour;
  switch (part.letter) {
    case 'a':
      append_text(out, hour < 12 ? "AM" : "PM");
      return;
    case 'H':
      return append_padded(out, hour, part.count);
    case 'k':
      return append_padded(out, hour == 0 ? 24 : hour, part.count);
    case 'K':
      return append_padded(out, hour % 12, part.count);
    case 'h':
      return append_padded(out, (hour + 11) % 12 + 1, part.count);
    case 'm':
      return append_padded(out, time / kMicrosPerMinute % 60, part.count);
    case 's':
      return append_padded(out, time / kMicrosPerSecond % 60, part.count);
    default:
      append_padded(out, time % kMicrosPerSecond * 1000, 9);
      out -= 9 - part.count;
  }
}

std::string zone_name(const TimeZone& zone, std::int64_t micros, bool in_full) {
  std::string name = zone.abbreviation_at(micros);
  if (in_full && name == "UTC") return "Coordinated Universal Time";
  if (in_full) not_supported("full time zone names (the pattern zzzz) for zones other than UTC");
  if (name != zone.id() && (name[0] == '+' || name[0] == '-'))
    not_supported("the pattern z for a time zone without an abbreviation: " + zone.id());
  return name;
}

}  // namespace

DatetimePattern::DatetimePattern(std::string_view pattern, Use use) {
  int depth = 0;
  for (std::size_t at = 0; at < pattern.size();) {
    const char c = pattern[at];
    if (is_pattern_letter(c)) {
      const auto count = static_cast<int>(std::min(pattern.find_first_not_of(c, at), pattern.size()) - at);
      check_pattern_letter(pattern, c, count, use);
      parts_.push_back({.letter = c, .count = count});
      at += count;
    } else if (c == '[' || c == ']') {
      depth += c == '[' ? 1 : -1;
      if (depth < 0) reject_pattern(pattern, c);
      parts_.push_back({.letter = c});
      ++at;
    } else {
      if (c == '{' || c == '}' || c == '#') reject_pattern(pattern, c);
      parts_.push_back(
          {.text = c == '\'' ? quoted_pattern_text(pattern, at) : std::string(1, pattern[at++])});
    }
  }
  parts_.insert(parts_.end(), depth, {.letter = ']'});
  for (std::size_t at = parts_.size(); at-- > 1;) {
    if (is_fixed_number(parts_[at])) parts_[at - 1].reserved = parts_[at].reserved + parts_[at].count;
  }
  // No field is longer than the longest id of a zone.
  for (const Part& part : parts_) room_ += part.count == 0 ? part.text.size() : kValueTextRoom;
  find_fixed_layout();
}

void DatetimePattern::find_fixed_layout() {
  fixed_places_.fill(-1);
  for (const Part& part : parts_) {
    const std::size_t field = std::string_view("yMdHms").find(part.letter);
    if (part.letter == 0 && std::ranges::none_of(part.text, is_ascii_digit)) {
      fixed_layout_ += part.text;
    } else if (field != std::string_view::npos && part.count == (field == 0 ? 4 : 2) &&
               fixed_places_[field] < 0) {
      fixed_places_[field] = static_cast<int>(fixed_layout_.size());
      fixed_layout_.append(part.count, '0');
    } else {
      return;
    }
    ++fixed_parts_;
  }
}

inline char* DatetimePattern::write_fixed_layout(char* out, const CivilDate& date, std::int64_t time) const {
  const auto [year, month, day, hour, minute, second] = fixed_places_;
  char* const end = write_text(out, fixed_layout_);
  const auto seconds = static_cast<unsigned>(time / kMicrosPerSecond);
  if (year >= 0) write_two_digits(write_two_digits(out + year, date.year / 100U), date.year % 100U);
  if (month >= 0) write_two_digits(out + month, date.month);
  if (day >= 0) write_two_digits(out + day, date.day);
  if (hour >= 0) write_two_digits(out + hour, seconds / 3600);
  if (minute >= 0) write_two_digits(out + minute, seconds / 60 % 60);
  if (second >= 0) write_two_digits(out + second, seconds % 60);
  return end;
}

bool DatetimePattern::shows_only_the_day() const {
  return std::ranges::all_of(parts_, [](const Part& part) {
    return part.letter == 0 || std::string_view("GyMLdDEFQq[]").contains(part.letter);
  });
}

std::string DatetimePattern::format(std::int64_t micros, const TimeZone& zone) const {
  std::string text(room_, '\0');
  text.resize(write(text.data(), micros, zone) - text.data());
  return text;
}

char* DatetimePattern::write(char* out, std::int64_t micros, const TimeZone& zone) const {
  const int offset = zone.offset_at(micros);
  const std::int64_t local = micros + offset * kMicrosPerSecond;
  const std::int64_t days = day_of_micros(local);
  const std::int64_t time = floor_mod(local, kMicrosPerDay);
  const CivilDate date = CivilDate::of(days);
  const bool with_era = date.year <= 0 && std::ranges::contains(parts_, 'G', &Part::letter);
  std::span<const Part> rest = parts_;
  if (date.year > 0 && date.year <= 9999) {
    out = write_fixed_layout(out, date, time);
    rest = rest.subspan(fixed_parts_);
  }
  for (const Part& part : rest) {
    switch (part.letter) {
      case 0:
      case '[':
      case ']':
        append_text(out, part.text);
        break;
      case 'a':
      case 'H':
      case 'k':
      case 'K':
      case 'h':
      case 'm':
      case 's':
      case 'S':
        append_time_part(out, part, time);
        break;
      case 'X':
      case 'x':
      case 'Z':
      case 'O':
        append_offset(out, part, offset);
        break;
      case 'V':
        append_text(out, zone.id());
        break;
      case 'z':
        append_text(out, zone_name(zone, micros, part.count == 4));
        break;
      default:
        append_date_part(out, part, days, date, with_era);
    }
  }
  return out;
}

std::string_view month_name(int month) {
  static constexpr std::array kNames{"January", "February", "March",     "April",   "May",      "June",
                                     "July",    "August",   "September", "October", "November", "December"};
  return kNames[month - 1];
}

std::string_view weekday_name(int weekday) {
  static constexpr std::array kNames{"Monday", "Tuesday",  "Wednesday", "Thursday",
                                     "Friday", "Saturday", "Sunday"};
  return kNames[weekday];
}

}  // namespace firedrill
