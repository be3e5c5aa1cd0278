#include <array>
#include <span>

#include <fmt/format.h>

#include "engine/base/text.hpp"
#include "engine/values/datetime_pattern.hpp"
#include "engine/values/digits.hpp"
#include "engine/values/number_text.hpp"

// Parses as Java's DateTimeFormatter does when it is strict and ignores case.
namespace firedrill {
namespace {

struct PatternFields {
  std::optional<std::int64_t> year, month, day, day_of_year, hour, hour_of_half, half, minute, second, era;
  std::int64_t micros = 0;
  std::optional<TimeZone> zone;
};

// Names that Java reads for the pattern z, beyond the ids that it knows.
constexpr std::pair<std::string_view, std::string_view> kZoneAbbreviations[] = {
    {"PDT", "America/Los_Angeles"}, {"MST", "America/Denver"},   {"MDT", "America/Denver"},
    {"CDT", "America/Chicago"},     {"EST", "America/New_York"}, {"EDT", "America/New_York"},
    {"CEST", "Europe/Paris"},       {"BST", "Europe/London"},
};

class PatternReader {
 public:
  using Part = DatetimePattern::Part;
  explicit PatternReader(std::string_view text) : text_(text) {}

  [[nodiscard]] std::size_t position() const { return at_; }
  [[nodiscard]] const PatternFields& fields() const { return fields_; }

  bool read(std::span<const Part> parts) {
    for (std::size_t index = 0; index < parts.size(); ++index) {
      if (parts[index].letter != '[') {
        if (!read(parts[index])) return false;
        continue;
      }
      const std::size_t first = index + 1;
      for (int depth = 1; depth > 0;) {
        const char letter = parts[++index].letter;
        depth += letter == '[' ? 1 : letter == ']' ? -1 : 0;
      }
      const PatternReader before = *this;
      if (!read(parts.subspan(first, index - first))) *this = before;
    }
    return true;
  }

 private:
  bool read(const Part& part) {
    switch (part.letter) {
      case 0:
        return accept(part.text);
      case 'G':
        return part.count == 4 ? choice(fields_.era, "Before Christ", "Anno Domini")
                               : choice(fields_.era, "BC", "AD");
      case 'a':
        return choice(fields_.half, "AM", "PM");
      case 'y':
        return year(part);
      case 'M':
      case 'L':
        return part.count <= 2 ? number(fields_.month, part) : month_by_name(part.count == 4);
      case 'd':
        return number(fields_.day, part);
      case 'D':
        return number(fields_.day_of_year, part.count, part.count == 1 ? 18 : 3, part.reserved);
      case 'H':
        return number(fields_.hour, part);
      case 'k':
        return clock_hour(fields_.hour, part, 24);
      case 'K':
        return number(fields_.hour_of_half, part);
      case 'h':
        return clock_hour(fields_.hour_of_half, part, 12);
      case 'm':
        return number(fields_.minute, part);
      case 's':
        return number(fields_.second, part);
      case 'S':
        return fraction(part.count);
      case 'V':
      case 'z':
        return zone(part.letter == 'z');
      default:
        return offset(part);
    }
  }

  bool accept(std::string_view word) {
    if (word.size() == 1 && at_ < text_.size() && text_[at_] == word[0]) return ++at_ != 0;
    if (!equals_ignoring_case(text_.substr(at_, word.size()), word)) return false;
    at_ += word.size();
    return true;
  }

  bool choice(std::optional<std::int64_t>& field, std::string_view zero, std::string_view one) {
    field = accept(zero) ? 0 : accept(one) ? 1 : -1;
    return field >= 0;
  }

  [[nodiscard]] int digits_ahead(int most) const {
    int count = 0;
    while (count < most && at_ + count < text_.size() && is_ascii_digit(text_[at_ + count])) ++count;
    return count;
  }

  bool number(std::optional<std::int64_t>& field, int least, int most, int reserved = 0) {
    const int available = digits_ahead(most + reserved);
    if (available < least) return false;
    const std::size_t start = at_;
    std::int64_t value = 0;
    for (int count = std::max(least, available - reserved); count > 0; --count)
      value = value * 10 + (text_[at_++] - '0');
    // A field that occurs twice must agree with itself.
    if (std::exchange(field, value).value_or(value) == value) return true;
    at_ = start;
    return false;
  }
  bool number(std::optional<std::int64_t>& field, const Part& part) {
    return number(field, part.count, part.count == 1 ? 18 : 2, part.reserved);
  }

  bool clock_hour(std::optional<std::int64_t>& field, const Part& part, int full) {
    if (!number(field, part)) return false;
    field = field == 0 ? -1 : field == full ? 0 : *field;
    return true;
  }

  bool year(const Part& part) {
    if (part.count == 2) {
      std::optional<std::int64_t> of_century;
      if (!number(of_century, 2, 2)) return false;
      fields_.year = 2000 + *of_century;
      return true;
    }
    const std::size_t start = at_;
    const bool negative = accept("-");
    const bool plus = !negative && part.count >= 4 && accept("+");
    if (number(fields_.year, part.count, 18, part.reserved)) {
      if (negative) fields_.year = -*fields_.year;
      // A year that is longer than its padding has a sign.
      const bool longer = static_cast<int>(at_ - start) - (plus ? 1 : 0) > part.count;
      if (negative || part.count < 4 || longer == plus) return true;
    }
    at_ = start;
    return false;
  }

  bool month_by_name(bool in_full) {
    for (int month = 1; month <= 12; ++month) {
      if (!accept(month_name(month).substr(0, in_full ? std::string_view::npos : 3))) continue;
      fields_.month = month;
      return true;
    }
    return false;
  }

  bool fraction(int most) {
    const int count = digits_ahead(most);
    for (int index = 0, unit = 100'000; index < count; ++index, unit /= 10)
      fields_.micros += (text_[at_++] - '0') * unit;
    return count > 0;
  }

  bool offset(const Part& part) {
    const bool localized = part.letter == 'O' || (part.letter == 'Z' && part.count == 4);
    if (localized && !accept("GMT")) return false;
    fields_.zone = TimeZone::of_offset(0);
    if ((part.letter == 'X' || (part.letter == 'Z' && part.count == 5)) && accept("Z")) return true;
    const std::size_t start = at_;
    const bool negative = accept("-");
    if (!negative && !accept("+")) return localized;
    const int style = part.letter == 'Z' && part.count < 4 ? 2 : part.count;
    const bool colons = localized || style == 3 || style == 5;
    std::optional<std::int64_t> hours;
    std::optional<std::int64_t> minutes;
    std::optional<std::int64_t> seconds;
    const auto field = [&](std::optional<std::int64_t>& value) {
      const std::size_t before = at_;
      if ((!colons || accept(":")) && number(value, 2, 2) && value < 60) return true;
      at_ = before;
      return false;
    };
    if (number(hours, localized && style == 1 ? 1 : 2, 2) && hours <= 18 && (field(minutes) || style == 1)) {
      if (style >= 4) field(seconds);
      fields_.zone = TimeZone::of_offset(static_cast<int>(
          (*hours * 3600 + minutes.value_or(0) * 60 + seconds.value_or(0)) * (negative ? -1 : 1)));
      return true;
    }
    at_ = start;
    return false;
  }

  bool zone(bool by_name) {
    const std::string_view word = text_.substr(at_, std::min(text_.find_first_of(" ,)]", at_) - at_, 40UZ));
    for (std::size_t size = word.size(); size > 0; --size) {
      std::string_view id = word.substr(0, size);
      for (const auto& [name, region] : kZoneAbbreviations) {
        if (by_name && id == name) id = region;
      }
      fields_.zone = TimeZone::find(id);
      if (!fields_.zone) continue;
      at_ += size;
      return true;
    }
    return false;
  }

  std::string_view text_;
  std::size_t at_ = 0;
  PatternFields fields_;
};

// Java's complaint about the fields, or nothing if they make a time.
std::string resolve_fields(const PatternFields& fields, std::int64_t& local_micros) {
  struct Limit {
    const std::optional<std::int64_t>& value;
    int least;
    int most;
    const char* name;
  };
  for (const Limit& limit :
       {Limit{fields.year, -290'000, 290'000, "Year (valid values -999999999 - 999999999)"},
        Limit{fields.month, 1, 12, "MonthOfYear (valid values 1 - 12)"},
        Limit{fields.day, 1, 31, "DayOfMonth (valid values 1 - 28/31)"},
        Limit{fields.day_of_year, 1, 366, "DayOfYear (valid values 1 - 365/366)"},
        Limit{fields.hour, 0, 23, "HourOfDay (valid values 0 - 23)"},
        Limit{fields.hour_of_half, 0, 11, "ClockHourOfAmPm (valid values 1 - 12)"},
        Limit{fields.minute, 0, 59, "MinuteOfHour (valid values 0 - 59)"},
        Limit{fields.second, 0, 59, "SecondOfMinute (valid values 0 - 59)"}}) {
    if (limit.value && (limit.value < limit.least || limit.value > limit.most))
      return fmt::format("Invalid value for {}: {}", limit.name, std::max<std::int64_t>(*limit.value, 0));
  }
  const std::int64_t year = fields.year.value_or(1970);
  const CivilDate date{.year = static_cast<std::int32_t>(fields.era == 0 ? 1 - year : year),
                       .month = static_cast<int>(fields.month.value_or(1)),
                       .day = static_cast<int>(fields.day.value_or(1))};
  if (!date.exists()) return missing_day_message(date);
  std::int64_t days = date.days();
  if (fields.day_of_year) {
    days = CivilDate{.year = date.year}.days() + *fields.day_of_year - 1;
    const CivilDate found = CivilDate::of(days);
    if (found.year != date.year)
      return fmt::format("Invalid date 'DayOfYear 366' as '{}' is not a leap year", date.year);
    if (fields.month.value_or(found.month) != found.month || fields.day.value_or(found.day) != found.day)
      return "Conflict found: DayOfYear differs from the month and day";
  }
  const std::int64_t hour =
      fields.hour.value_or(fields.hour_of_half.value_or(0) + 12 * fields.half.value_or(0));
  if (fields.half && *fields.half != hour / 12) return "Conflict found: AmPmOfDay differs from HourOfDay";
  local_micros = days * kMicrosPerDay + hour * kMicrosPerHour + fields.minute.value_or(0) * kMicrosPerMinute +
                 fields.second.value_or(0) * kMicrosPerSecond + fields.micros;
  return {};
}

}  // namespace

std::string missing_day_message(const CivilDate& date) {
  return date.day == 29 ? fmt::format("Invalid date 'February 29' as '{}' is not a leap year", date.year)
                        : fmt::format("Invalid date '{} {}'", to_upper(month_name(date.month)), date.day);
}

// None also for what only the general reader takes, such as a letter in the other case.
std::optional<std::int64_t> DatetimePattern::parse_fixed_layout(std::string_view text) const {
  if (fixed_parts_ < parts_.size() || text.size() != fixed_layout_.size()) return std::nullopt;
  for (std::size_t at = 0; at < text.size(); at += kBlockBytes) {
    ByteBlock wanted;
    test_block(fixed_layout_, at, [&](ByteBlock bytes) { return wanted = bytes; });
    const auto differs = [&](ByteBlock bytes) {
      return (bytes != wanted) & ((wanted != '0') | (bytes - '0' > 9));
    };
    if (test_block(text, at, differs) != 0) return std::nullopt;
  }
  const auto field = [&](int index, int otherwise, int skipped = 0) {
    const int place = fixed_places_[index];
    return place < 0 ? otherwise : static_cast<int>(read_two_digits(&text[place + skipped]));
  };
  const CivilDate date{
      .year = field(0, 19) * 100 + field(0, 70, 2), .month = field(1, 1), .day = field(2, 1)};
  const int hour = field(3, 0);
  const int minute = field(4, 0);
  const int second = field(5, 0);
  if (!date.exists() || hour > 23 || minute > 59 || second > 59) return std::nullopt;
  return date.days() * kMicrosPerDay + std::int64_t{(hour * 60 + minute) * 60 + second} * kMicrosPerSecond;
}

std::optional<DatetimePattern::Parsed> DatetimePattern::parse(std::string_view text,
                                                              std::string* reason) const {
  if (const std::optional<std::int64_t> micros = parse_fixed_layout(text)) return Parsed{*micros};
  PatternReader reader(text);
  const bool matched = reader.read(parts_);
  std::string problem;
  if (matched && reader.position() == text.size()) {
    Parsed parsed{.zone = reader.fields().zone};
    problem = resolve_fields(reader.fields(), parsed.local_micros);
    if (problem.empty()) return parsed;
  }
  if (reason != nullptr) {
    *reason = fmt::format("Text '{}' could not be parsed", text);
    *reason += !problem.empty()
                   ? ": " + problem
                   : fmt::format("{} at index {}", matched ? ", unparsed text found" : "", reader.position());
  }
  return std::nullopt;
}

}  // namespace firedrill
