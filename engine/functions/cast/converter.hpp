#pragma once

#include <optional>

#include "engine/functions/cast/cast.hpp"
#include "engine/values/time_zone.hpp"

namespace firedrill {

// Casts columns under one mode and time zone.
struct Converter {
  CastMode mode = CastMode::Ansi;
  TimeZone zone;
  std::int64_t now_micros = 0;  // A time of day without a date is today's.

  [[nodiscard]] Column convert(const Column& values, const DataType& to) const;
};

enum class TextStyle {
  Cast,
  LegacyCast,  // A tiny decimal has an exponent.
  Show,
};
Column to_text(const Column& values, TextStyle style, const TimeZone& zone);
Column from_text(const Column& texts, const DataType& to, const Converter& converter);

Column as_longs(const Column& values);  // Of any type held in 1 to 8 integer bytes.

}  // namespace firedrill
