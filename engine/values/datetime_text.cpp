#include "engine/values/datetime_text.hpp"

#include "engine/base/text.hpp"
#include "engine/values/digits.hpp"
#include "engine/values/number_text.hpp"

namespace firedrill {
namespace {

// Consumes a date or time from the front of a text.
class DatetimeScanner {
 public:
  explicit DatetimeScanner(std::string_view text) : rest_(trim(text)) {}

  [[nodiscard]] std::string_view rest() const { return rest_; }
  [[nodiscard]] bool at_end() const { return rest_.empty(); }
  bool accept(char c) {
    if (!rest_.starts_with(c)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  // A date may stop after its year or its month, if the text does.
  std::optional<std::int64_t> date(std::size_t most_year_digits) {
    const bool negative = accept('-');
    if (!negative) accept('+');
    CivilDate date;
    if (!number(date.year, 4, most_year_digits)) return std::nullopt;
    if (negative) date.year = -date.year;
    for (int* field : {&date.month, &date.day}) {
      if (!at_end() && !(accept('-') && number(*field, 1, 2))) return std::nullopt;
    }
    return date.exists() ? std::optional(date.days()) : std::nullopt;
  }

  // A time may stop after its hour or its minute, if the text does.
  std::optional<std::int64_t> time() {
    int hour = 0;
    int minute = 0;
    int second = 0;
    if (!number(hour, 1, 2)) return std::nullopt;
    for (int* field : {&minute, &second}) {
      if (!at_end() && !(accept(':') && number(*field, 1, 2))) return std::nullopt;
    }
    if (hour > 23 || minute > 59 || second > 59) return std::nullopt;
    std::int64_t micros = hour * kMicrosPerHour + minute * kMicrosPerMinute + second * kMicrosPerSecond;
    if (!accept('.')) return micros;
    for (int unit = 100'000; !at_end() && is_ascii_digit(rest_[0]); unit /= 10, rest_.remove_prefix(1))
      micros += (rest_[0] - '0') * unit;
    return micros;
  }

 private:
  bool number(int& value, std::size_t least, std::size_t most) {
    std::size_t count = 0;
    for (value = 0; count < rest_.size() && count <= most && is_ascii_digit(rest_[count]); ++count)
      value = value * 10 + (rest_[count] - '0');
    rest_.remove_prefix(count);
    return count >= least && count <= most;
  }

  std::string_view rest_;
};

constexpr std::size_t kFullDateSize = 10;
constexpr std::size_t kFullTimeSize = 8;

// Nearly every date is "2024-03-05". None for any other text, which the scanner then reads.
[[gnu::always_inline]] inline std::optional<std::int64_t> read_full_date(const char* text) {
  const unsigned century = read_two_digits(text);
  const unsigned year = read_two_digits(text + 2);
  const CivilDate date{.year = static_cast<std::int32_t>(century * 100 + year),
                       .month = static_cast<int>(read_two_digits(text + 5)),
                       .day = static_cast<int>(read_two_digits(text + 8))};
  if (century > 99 || year > 99 || text[4] != '-' || text[7] != '-' || !date.exists()) return std::nullopt;
  return date.days();
}

// The same for "2024-03-05 10:00:00", or with a T.
std::optional<std::int64_t> read_full_timestamp(std::string_view text) {
  if (text.size() != kFullDateSize + 1 + kFullTimeSize) return std::nullopt;
  const std::optional<std::int64_t> days = read_full_date(text.data());
  const char* const time = &text[kFullDateSize + 1];
  const unsigned hour = read_two_digits(time);
  const unsigned minute = read_two_digits(time + 3);
  const unsigned second = read_two_digits(time + 6);
  if (!days || (time[-1] != ' ' && time[-1] != 'T') || time[2] != ':' || time[5] != ':' || hour > 23 ||
      minute > 59 || second > 59)
    return std::nullopt;
  return *days * kMicrosPerDay + std::int64_t{(hour * 60 + minute) * 60 + second} * kMicrosPerSecond;
}

struct ScannedTimestamp {
  std::int64_t local_micros = 0;
  std::optional<TimeZone> zone;
};

std::optional<ScannedTimestamp> scan_timestamp(std::string_view text) {
  DatetimeScanner scanner(text);
  const std::optional<std::int64_t> days = scanner.date(6);
  if (!days) return std::nullopt;
  std::optional<std::int64_t> time = 0;
  if (!scanner.at_end()) time = scanner.accept(' ') || scanner.accept('T') ? scanner.time() : std::nullopt;
  if (!time) return std::nullopt;
  const Int128 micros = Int128{*days} * kMicrosPerDay + *time;
  ScannedTimestamp scanned{.local_micros = static_cast<std::int64_t>(micros)};
  if (scanned.local_micros != micros) return std::nullopt;
  if (scanner.at_end()) return scanned;
  scanned.zone = TimeZone::find(trim(scanner.rest()));
  return scanned.zone ? std::optional(scanned) : std::nullopt;
}

}  // namespace

std::optional<std::int32_t> parse_date(std::string_view text) {
  if (const auto days = text.size() == kFullDateSize ? read_full_date(text.data()) : std::nullopt)
    return static_cast<std::int32_t>(*days);
  DatetimeScanner scanner(text);
  const std::optional<std::int64_t> days = scanner.date(7);
  if (!days || *days != static_cast<std::int32_t>(*days)) return std::nullopt;
  if (!scanner.at_end() && !scanner.accept(' ') && !scanner.accept('T')) return std::nullopt;
  return static_cast<std::int32_t>(*days);
}

std::optional<std::int64_t> parse_timestamp(std::string_view text, const TimeZone& zone) {
  if (const std::optional<std::int64_t> local = read_full_timestamp(text)) return zone.to_utc(*local);
  const std::optional<ScannedTimestamp> scanned = scan_timestamp(text);
  if (!scanned) return std::nullopt;
  return scanned->zone.value_or(zone).to_utc(scanned->local_micros);
}

std::optional<std::int64_t> parse_timestamp_ntz(std::string_view text, bool allow_zone) {
  if (const std::optional<std::int64_t> local = read_full_timestamp(text)) return local;
  const std::optional<ScannedTimestamp> scanned = scan_timestamp(text);
  if (!scanned || (scanned->zone && !allow_zone)) return std::nullopt;
  return scanned->local_micros;
}

char* write_date(char* out, std::int32_t days) {
  const CivilDate date = CivilDate::of(days);
  const auto year = static_cast<unsigned>(std::abs(date.year));
  if (date.year < 0 || year > 9999) *out++ = date.year < 0 ? '-' : '+';
  out =
      year > 9999 ? write_digits(out, year) : write_two_digits(write_two_digits(out, year / 100), year % 100);
  for (const int field : {date.month, date.day}) {
    *out = '-';
    out = write_two_digits(out + 1, field);
  }
  return out;
}

char* write_timestamp(char* out, std::int64_t local_micros) {
  const std::int64_t time = floor_mod(local_micros, kMicrosPerDay);
  const auto seconds = static_cast<unsigned>(time / kMicrosPerSecond);
  out = write_date(out, day_of_micros(local_micros));
  for (const auto& [mark, field] :
       {std::pair(' ', seconds / 3600), {':', seconds / 60 % 60}, {':', seconds % 60}}) {
    *out = mark;
    out = write_two_digits(out + 1, field);
  }
  if (time % kMicrosPerSecond == 0) return out;
  *out = '.';
  out = write_digits(out + 1, time % kMicrosPerSecond, 6);
  while (out[-1] == '0') --out;
  return out;
}

std::string date_text(std::int32_t days) {
  return written_text([&](char* out) { return write_date(out, days); });
}

std::string timestamp_text(std::int64_t micros, const TimeZone& zone) {
  return written_text([&](char* out) { return write_timestamp(out, zone.to_local(micros)); });
}

}  // namespace firedrill
