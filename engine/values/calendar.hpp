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

  // Both conversions count from a March so long ago that nothing is negative. Leap days then come last in a
  // year, and no branch is needed.
  static constexpr std::int64_t kYearsBefore = 400LL << 30;
  static constexpr std::int64_t kDaysBefore = kYearsBefore / 400 * 146'097 + 719'468;

  static constexpr CivilDate of(std::int64_t days) {
    const std::uint64_t quarters = 4 * static_cast<std::uint64_t>(days + kDaysBefore) + 3;
    const std::uint64_t years = 2'939'745 * (quarters % 146'097 | 3U);  // Of the century, times 2^32.
    const std::uint32_t of_year = static_cast<std::uint32_t>(years) / (4 * 2'939'745);
    const std::uint32_t months = 2141 * of_year + 197'913;  // Times 2^16.
    const int is_next_year = static_cast<int>(of_year >= 306);
    return {.year = static_cast<std::int32_t>(quarters / 146'097 * 100 + (years >> 32U) - kYearsBefore +
                                              is_next_year),
            .month = static_cast<int>(months >> 16U) - 12 * is_next_year,
            .day = static_cast<int>((months & 0xFFFFU) / 2141 + 1)};
  }

  [[nodiscard]] constexpr std::int64_t days() const {
    const int is_early = static_cast<int>(month <= 2);
    const auto years = static_cast<std::uint64_t>(kYearsBefore + year - is_early);
    const std::int64_t of_year = (153 * (month + 12 * is_early - 3) + 2) / 5 + day - 1;
    return static_cast<std::int64_t>(1461 * years / 4 - years / 100 + years / 400) + of_year - kDaysBefore;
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
