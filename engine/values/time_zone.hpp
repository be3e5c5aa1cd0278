#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "engine/base/conf.hpp"
#include "engine/values/calendar.hpp"

namespace firedrill {

// A region such as Europe/Paris, or a fixed offset. Cheap to copy, and safe to share between threads.
// The zone database is read only when a region is first asked for.
class TimeZone {
 public:
  TimeZone() = default;  // UTC
  static TimeZone of_offset(int seconds);
  // Any id that Spark takes: "America/Lima", "PST", "+05:30", "UTC+1", "Z".
  static std::optional<TimeZone> find(std::string_view id);
  static TimeZone of(std::string_view id);  // Throws INVALID_TIMEZONE.
  static TimeZone of_session(const Conf& conf) { return of(conf.time_zone()); }

  [[nodiscard]] std::string id() const;

  // Seconds ahead of UTC at an instant.
  [[nodiscard]] int offset_at(std::int64_t micros) const {
    return region_ == nullptr ? offset_ : region_offset(micros);
  }
  [[nodiscard]] std::string abbreviation_at(std::int64_t micros) const;  // "CEST"

  [[nodiscard]] std::int64_t to_local(std::int64_t micros) const {
    return micros + offset_at(micros) * kMicrosPerSecond;
  }
  // As Java resolves it: a time that the clocks skipped moves forward by the gap, and one that they
  // showed twice is the earlier, unless `preferred_offset` is that of the later.
  [[nodiscard]] std::int64_t to_utc(std::int64_t local_micros,
                                    std::optional<int> preferred_offset = std::nullopt) const {
    return local_micros -
           (region_ == nullptr ? offset_ : local_offset(local_micros, preferred_offset)) * kMicrosPerSecond;
  }
  [[nodiscard]] std::int32_t day_of(std::int64_t micros) const { return day_of_micros(to_local(micros)); }
  [[nodiscard]] std::int64_t start_of_day(std::int64_t days) const;  // Throws if out of range.

  struct Region;

 private:
  [[nodiscard]] int region_offset(std::int64_t micros) const;
  [[nodiscard]] int local_offset(std::int64_t local_micros, std::optional<int> preferred) const;

  const Region* region_ = nullptr;  // Regions live as long as the process.
  int offset_ = 0;
  std::string_view prefix_ = "UTC";  // What the id has before its offset.
};

}  // namespace firedrill
