#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace firedrill {

// Those that Spark 4 accepts.
enum class Charset { Ascii, Latin1, Utf8, Utf16, Utf16Big, Utf16Little, Utf32 };

// Throws INVALID_PARAMETER_VALUE.CHARSET, which names `caller`.
Charset find_charset(std::string_view name, std::string_view caller);
// Whether ASCII text has the same bytes in it.
constexpr bool extends_ascii(Charset charset) { return charset <= Charset::Utf8; }

constexpr bool is_surrogate(char32_t unit) { return unit >= 0xD800 && unit <= 0xDFFF; }
constexpr std::optional<char32_t> join_surrogates(char32_t high, char32_t low) {
  if (high < 0xD800 || high > 0xDBFF || low < 0xDC00 || low > 0xDFFF) return std::nullopt;
  return 0x10000 + ((high - 0xD800) << 10U) + (low - 0xDC00);
}

// To UTF-8, with U+FFFD for what is malformed.
std::string decode_text(std::string_view bytes, Charset charset);
// From UTF-8, with '?' for what the charset lacks. Utf16 begins with a byte order mark.
std::string encode_text(std::string_view text, Charset charset);

}  // namespace firedrill
