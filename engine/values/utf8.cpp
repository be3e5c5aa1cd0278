#include "engine/values/utf8.hpp"

#include <array>

#include <utf8proc.h>

#include "engine/base/text.hpp"

namespace firedrill::utf8 {
namespace {

// The bytes of the valid character at `at`, or a negative number.
std::ptrdiff_t read_code_point(std::string_view text, std::size_t at, utf8proc_int32_t& code_point) {
  return utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()) + at,
                          static_cast<utf8proc_ssize_t>(text.size() - at), &code_point);
}

bool is_cased(char32_t c) {
  return utf8proc_isupper(static_cast<utf8proc_int32_t>(c)) != 0 ||
         utf8proc_islower(static_cast<utf8proc_int32_t>(c)) != 0;
}

}  // namespace

std::int64_t length(std::string_view text) {
  if (is_ascii(text)) return std::ssize(text);
  std::int64_t count = 0;
  for (std::size_t at = 0; at < text.size(); at = next(text, at)) ++count;
  return count;
}

std::size_t offset(std::string_view text, std::int64_t characters) {
  std::size_t at = 0;
  for (; characters > 0 && at < text.size(); --characters) at = next(text, at);
  return at;
}

bool is_valid(std::string_view text) {
  if (is_ascii(text)) return true;
  utf8proc_int32_t code_point = 0;
  for (std::size_t at = 0; at < text.size();) {
    const std::ptrdiff_t size = read_code_point(text, at, code_point);
    if (size < 0) return false;
    at += size;
  }
  return true;
}

std::u32string decode(std::string_view text) {
  std::u32string code_points;
  utf8proc_int32_t code_point = 0;
  for (std::size_t at = 0; at < text.size();) {
    const std::ptrdiff_t size = read_code_point(text, at, code_point);
    code_points += size < 0 ? U'\uFFFD' : static_cast<char32_t>(code_point);
    if (size > 0) {
      at += size;
      continue;
    }
    // A character that is cut short is one error.
    const std::size_t end = next(text, at);
    for (++at; at < end && (text[at] & 0xC0) == 0x80;) ++at;
  }
  return code_points;
}

void append(std::string& text, char32_t code_point) {
  std::array<utf8proc_uint8_t, 4> bytes{};
  text.append(bytes.begin(),
              bytes.begin() + utf8proc_encode_char(static_cast<utf8proc_int32_t>(code_point), bytes.data()));
}

std::string encode(std::u32string_view code_points) {
  std::string text;
  for (const char32_t code_point : code_points) append(text, code_point);
  return text;
}

std::string upper(std::string_view text) {
  if (is_ascii(text)) return to_upper(text);
  std::string result;
  for (const char32_t c : decode(text)) {
    // The letters whose capital is several letters (ß, ŉ, ﬁ) are those that case folding expands too.
    std::array<utf8proc_int32_t, 4> folded{static_cast<utf8proc_int32_t>(c)};
    utf8proc_ssize_t count = 1;
    if (utf8proc_isupper(folded[0]) == 0)
      count = utf8proc_decompose_char(folded[0], folded.data(), 4, UTF8PROC_CASEFOLD, nullptr);
    if (count == 1) folded[0] = static_cast<utf8proc_int32_t>(c);
    for (utf8proc_ssize_t at = 0; at < count; ++at) append(result, utf8proc_toupper(folded[at]));
  }
  return result;
}

std::string lower(std::string_view text) {
  if (is_ascii(text)) return to_lower(text);
  const std::u32string letters = decode(text);
  std::string result;
  for (std::size_t at = 0; at < letters.size(); ++at) {
    if (letters[at] == U'İ') {
      result += "i\u0307";
    } else if (letters[at] == U'Σ' && at > 0 && is_cased(letters[at - 1]) && !is_cased(letters[at + 1])) {
      append(result, U'ς');
    } else {
      append(result, utf8proc_tolower(static_cast<utf8proc_int32_t>(letters[at])));
    }
  }
  return result;
}

}  // namespace firedrill::utf8
