#include "engine/values/charset.hpp"

#include <ranges>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/base/error.hpp"
#include "engine/base/text.hpp"
#include "engine/values/utf8.hpp"

namespace firedrill {
namespace {

constexpr std::pair<std::string_view, Charset> kCharsets[] = {
    {"iso-8859-1", Charset::Latin1}, {"us-ascii", Charset::Ascii},       {"utf-16", Charset::Utf16},
    {"utf-16be", Charset::Utf16Big}, {"utf-16le", Charset::Utf16Little}, {"utf-32", Charset::Utf32},
    {"utf-8", Charset::Utf8}};
constexpr char32_t kReplacementCharacter = 0xFFFD;
constexpr char32_t kByteOrderMark = 0xFEFF;

std::size_t unit_size(Charset charset) {
  return extends_ascii(charset) ? 1 : charset == Charset::Utf32 ? 4 : 2;
}

char32_t unit_at(std::string_view bytes, std::size_t size, bool little_endian) {
  char32_t unit = 0;
  for (std::size_t at = 0; at < size; ++at) {
    unit = (unit << 8U) | static_cast<unsigned char>(bytes[little_endian ? size - 1 - at : at]);
  }
  return unit;
}

}  // namespace

Charset find_charset(std::string_view name, std::string_view caller) {
  for (const auto& [known, charset] : kCharsets) {
    if (equals_ignoring_case(name, known)) return charset;
  }
  fail(ErrorClass::IllegalArgument, "INVALID_PARAMETER_VALUE.CHARSET",
       fmt::format(
           "The value of parameter(s) `charset` in `{}` is invalid: expects one of the {}, but got {}.",
           caller, fmt::join(kCharsets | std::views::keys, ", "), name));
}

std::string decode_text(std::string_view bytes, Charset charset) {
  if (charset == Charset::Utf8) return utf8::encode(utf8::decode(bytes));
  const std::size_t size = unit_size(charset);
  bool little_endian = charset == Charset::Utf16Little;
  if ((charset == Charset::Utf16 || charset == Charset::Utf32) && bytes.size() >= size) {
    little_endian = unit_at(bytes, size, true) == kByteOrderMark;
    if (unit_at(bytes, size, little_endian) == kByteOrderMark) bytes.remove_prefix(size);
  }
  std::string text;
  for (; bytes.size() >= size; bytes.remove_prefix(size)) {
    char32_t unit = unit_at(bytes, size, little_endian);
    if (size == 2 && bytes.size() >= 4) {
      if (const auto joined = join_surrogates(unit, unit_at(bytes.substr(2), 2, little_endian))) {
        unit = *joined;
        bytes.remove_prefix(2);
      }
    }
    const bool is_malformed = unit > (charset == Charset::Ascii ? 0x7F : 0x10FFFF) || is_surrogate(unit);
    utf8::append(text, is_malformed ? kReplacementCharacter : unit);
  }
  if (!bytes.empty()) utf8::append(text, kReplacementCharacter);
  return text;
}

std::string encode_text(std::string_view text, Charset charset) {
  if (charset == Charset::Utf8) return std::string(text);
  const std::size_t size = unit_size(charset);
  std::string bytes;
  const auto put = [&](char32_t unit) {
    for (std::size_t at = 0; at < size; ++at) {
      bytes += static_cast<char>(unit >> (8 * (charset == Charset::Utf16Little ? at : size - 1 - at)));
    }
  };
  if (charset == Charset::Utf16 && !text.empty()) put(kByteOrderMark);
  for (const char32_t code_point : utf8::decode(text)) {
    if (size == 1) {
      put(code_point > (charset == Charset::Ascii ? 0x7F : 0xFF) ? U'?' : code_point);
    } else if (size == 2 && code_point > 0xFFFF) {
      put(0xD800 + ((code_point - 0x10000) >> 10U));
      put(0xDC00 + (code_point & 0x3FFU));
    } else {
      put(code_point);
    }
  }
  return bytes;
}

}  // namespace firedrill
