#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>

#include "engine/values/text_scan.hpp"

// Strings by code point. As in Spark, a character's first byte alone says how long it is, so text that is
// not valid UTF-8 is still safe to walk.
namespace firedrill::utf8 {

inline bool is_ascii(std::string_view text) {
  if (text.size() < kBlockBytes)
    return test_block(text, 0, [](ByteBlock bytes) { return bytes >= 0x80; }) == 0;
  auto bits = load_bytes<ByteBlock>(text.data() + text.size() - kBlockBytes);
  for (std::size_t at = 0; at + kBlockBytes < text.size(); at += kBlockBytes)
    bits |= load_bytes<ByteBlock>(text.data() + at);
  return verdict_bits(bits >= 0x80) == 0;
}

// The offset of the character after the one at `at`.
inline std::size_t next(std::string_view text, std::size_t at) {
  const auto lead = static_cast<unsigned char>(text[at]);
  if (lead < 0xC2 || lead > 0xF4) return at + 1;
  return std::min(text.size(), at + (lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4));
}

std::int64_t length(std::string_view text);
std::size_t offset(std::string_view text, std::int64_t characters);  // Clamped to the text.

bool is_valid(std::string_view text);
std::u32string decode(std::string_view text);  // U+FFFD for each bad sequence.
std::string encode(std::u32string_view code_points);
void append(std::string& text, char32_t code_point);

// Unicode's full mappings, so the length may change.
std::string upper(std::string_view text);
std::string lower(std::string_view text);

}  // namespace firedrill::utf8
