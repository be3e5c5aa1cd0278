#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

// Numbers and booleans as text, as Java prints them and Spark's casts read them.
namespace firedrill {

std::string double_text(double value);  // "1.0", "1.0E7", "NaN", "-Infinity"
std::string float_text(float value);
// The same in place, with the room that digits.hpp names. They return the end.
char* write_double(char* out, double value);
char* write_float(char* out, float value);

// The parsers skip spaces and control characters at both ends.
// With `drop_fraction`, "1.9" is 1, as in a cast with ANSI off.
std::optional<std::int64_t> parse_integer(std::string_view text, bool drop_fraction = false);
// Java's syntax ("1e3", "1.5d", "0x1p3"), and "inf", "infinity" and "nan" in any case.
std::optional<double> parse_double(std::string_view text);
std::optional<float> parse_float(std::string_view text);
std::optional<bool> parse_boolean(std::string_view text);  // t, true, y, yes, 1 and their opposites.

constexpr bool is_ascii_digit(char c) { return c >= '0' && c <= '9'; }

}  // namespace firedrill
