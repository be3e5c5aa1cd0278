#pragma once

#include "engine/base/error.hpp"
#include "engine/types/data_type.hpp"
#include "engine/values/time_zone.hpp"

namespace firedrill::scalars {

// Raises Java's overflow error unless the value fits.
template <class Integer>
Integer exactly(Int128 value) {
  if (value != static_cast<Integer>(value))
    fail(ErrorClass::Arithmetic, "", sizeof(Integer) == 8 ? "long overflow" : "integer overflow");
  return static_cast<Integer>(value);
}

// Months and days move the calendar and keep the time of day; microseconds are elapsed time.
inline std::int64_t shift_timestamp(std::int64_t micros, std::int64_t months, std::int64_t days,
                                    std::int64_t elapsed, const TimeZone& zone) {
  if (months != 0 || days != 0) {
    const std::int64_t local = zone.to_local(micros);
    const std::int64_t today = day_of_micros(local);
    const std::int64_t day = (months == 0 ? today : add_months(today, months)) + days;
    micros = zone.to_utc(exactly<std::int64_t>(local + Int128{day - today} * kMicrosPerDay),
                         zone.offset_at(micros));
  }
  return exactly<std::int64_t>(Int128{micros} + elapsed);
}

// The zone in which a value of this type tells the time.
inline TimeZone zone_of(const DataType& type, const Conf& conf) {
  return type.is(TypeKind::Timestamp) ? TimeZone::of_session(conf) : TimeZone();
}

}  // namespace firedrill::scalars
