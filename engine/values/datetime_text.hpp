#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "engine/values/time_zone.hpp"

// Dates and timestamps as Spark's casts and typed literals read and print them.
namespace firedrill {

// "2024", "2024-3", "2024-03-05", and a full date followed by a space or T and anything.
std::optional<std::int32_t> parse_date(std::string_view text);
// `zone` is for text that names none.
std::optional<std::int64_t> parse_timestamp(std::string_view text, const TimeZone& zone);
// A zone in the text is ignored if it is allowed.
std::optional<std::int64_t> parse_timestamp_ntz(std::string_view text, bool allow_zone = true);

std::string date_text(std::int32_t days);
// "2024-03-05 10:00:00.25". With the default zone it prints a TIMESTAMP_NTZ.
std::string timestamp_text(std::int64_t micros, const TimeZone& zone = {});
// The same in place, with the room that digits.hpp names. They return the end.
char* write_date(char* out, std::int32_t days);
char* write_timestamp(char* out, std::int64_t local_micros);

}  // namespace firedrill
