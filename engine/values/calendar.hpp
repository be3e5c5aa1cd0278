#pragma once

#include <algorithm>
#include <cstdint>

// The proleptic Gregorian calendar, over days and microseconds since 1970. std::chrono's years stop at
// 32767, and Spark's do not.
namespace firedrill {

inline constexpr std::int64_t kMicrosPerSecond = 1'000'000;
inline constexpr std::int64_t kMicrosPerMinute = 60 * kMicrosPerSecond;
inline constexpr std::int64_t kMicrosPerHour = 60 * kMicrosPerMinute;
inline constexpr std::int64_t kMicrosPerDay = 24 * kMicrosPerHour;

// For a positive divisor.
constexpr std::int64_t floor_div(std::int64_t value, std::int64_t divisor) {
  return value / divisor - (value % divisor < 0 ? 1 : 0);
}
constexpr std::int64_t floor_mod(std::int64_t value, std::int64_t divisor) {
  return value % divisor + (value % divisor < 0 ? divisor : 0);
}

constexpr std::int32_t day_of_micros(std::int64_t micros) {
  return static_cast<std::int32_t>(floor_div(micros, kMicrosPerDay));
}

constexpr bool is_leap_year(std::int64_t year) {
  return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
}
constexpr int days_in_month(std::int64_t year, int month) {
  if (month == 2) return is_leap_year(year) ? 29 : 28;
  return 30 + ((month + month / 8) & 1);  // Long and short months take turns, but for July and August.
}

struct CivilDate {
  std::int32_t year = 1970;
  int month = 1;
  int day = 1;

  // Both conversions count in eras of 400 years whose years begin in March, so leap days come last.
  static constexpr CivilDate of(std::int64_t days) {
    const std::int64_t era = floor_div(days + 719'468, 146'097);
    const auto of_era = static_cast<std::uint32_t>(days + 719'468 - era * 146'097);
    const std::uint32_t years = (of_era - of_era / 1460 + of_era / 36'524 - of_era / 146'096) / 365;
    const std::uint32_t of_year = of_era - (365 * years + years / 4 - years / 100);
    const std::uint32_t months = (5 * of_year + 2) / 153;
    return {.year = static_cast<std::int32_t>(era * 400 + years + (months >= 10 ? 1 : 0)),
            .month = static_cast<int>(months < 10 ? months + 3 : months - 9),
            .day = static_cast<int>(of_year - (153 * months + 2) / 5 + 1)};
  }
  [[nodiscard]] constexpr std::int64_t days() const {
    const std::int64_t years = std::int64_t{year} - (month <= 2 ? 1 : 0);
    const std::int64_t of_era = floor_mod(years, 400);
    const std::int64_t of_year = (153 * (month > 2 ? month - 3 : month + 9) + 2) / 5 + day - 1;
    return floor_div(years, 400) * 146'097 + of_era * 365 + of_era / 4 - of_era / 100 + of_year - 719'468;
  }
  [[nodiscard]] constexpr bool exists() const {
    return month >= 1 && month <= 12 && day >= 1 && (day <= 28 || day <= days_in_month(year, month));
  }
};

constexpr int weekday_of(std::int64_t days) {
  return static_cast<int>(floor_mod(days + 3, 7));
}  // Monday is 0.
constexpr int day_of_year(std::int64_t days) {
  return static_cast<int>(days - CivilDate{.year = CivilDate::of(days).year}.days() + 1);
}
// An ISO week belongs to the year of its Thursday.
constexpr std::int64_t thursday_of_week(std::int64_t days) { return days - weekday_of(days) + 3; }

// A day past the end of the new month becomes its last.
constexpr std::int64_t add_months(std::int64_t days, std::int64_t months) {
  const CivilDate from = CivilDate::of(days);
  const std::int64_t total = std::int64_t{from.year} * 12 + from.month - 1 + months;
  CivilDate to{.year = static_cast<std::int32_t>(floor_div(total, 12)),
               .month = static_cast<int>(floor_mod(total, 12) + 1)};
  to.day = std::min(from.day, days_in_month(to.year, to.month));
  return to.days();
}

}  // namespace firedrill
