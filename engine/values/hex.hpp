#pragma once

#include <charconv>
#include <optional>
#include <string>
#include <string_view>

namespace firedrill {

inline constexpr std::string_view kCapitalHexDigits = "0123456789ABCDEF";
inline constexpr std::string_view kSmallHexDigits = "0123456789abcdef";

inline std::string to_hex(std::string_view bytes, std::string_view digits = kCapitalHexDigits) {
  std::string text(2 * bytes.size(), '0');
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    text[2 * at] = digits[(bytes[at] >> 4) & 15];
    text[2 * at + 1] = digits[bytes[at] & 15];
  }
  return text;
}

// An odd digit at the start is a byte of its own.
inline std::optional<std::string> from_hex(std::string_view text) {
  std::string bytes;
  for (std::size_t width = 2 - text.size() % 2; !text.empty(); text.remove_prefix(width), width = 2) {
    unsigned char byte = 0;
    if (std::from_chars(text.data(), text.data() + width, byte, 16).ptr != text.data() + width)
      return std::nullopt;
    bytes += static_cast<char>(byte);
  }
  return bytes;
}

}  // namespace firedrill
