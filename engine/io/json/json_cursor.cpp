#include "engine/io/json/json_cursor.hpp"

#include <array>
#include <charconv>

#include "engine/io/text/java_numbers.hpp"
#include "engine/values/charset.hpp"
#include "engine/values/utf8.hpp"

namespace firedrill {
namespace {

constexpr std::string_view kNonNumericNumbers[] = {"NaN",  "Infinity",  "+Infinity",
                                                   "+INF", "-Infinity", "-INF"};

bool is_name_character(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 ||
         std::string_view("_$@#*+-").contains(letter) || static_cast<unsigned char>(letter) >= 0x80;
}

}  // namespace

JsonSyntax JsonSyntax::of(const Options& options) {
  const OptionReader reader(options);
  return {.single_quotes = reader.flag("allowSingleQuotes", true),
          .non_numeric_numbers = reader.flag("allowNonNumericNumbers", true),
          .comments = reader.flag("allowComments", false),
          .unquoted_names = reader.flag("allowUnquotedFieldNames", false),
          .leading_zeros = reader.flag("allowNumericLeadingZeros", false),
          .any_escape = reader.flag("allowBackslashEscapingAnyCharacter", false),
          .control_characters = reader.flag("allowUnquotedControlChars", false)};
}

std::optional<double> non_numeric_number(std::string_view text) {
  using Limits = std::numeric_limits<double>;
  if (!std::ranges::contains(kNonNumericNumbers, text)) return std::nullopt;
  return text[0] == 'N' ? Limits::quiet_NaN() : text[0] == '-' ? -Limits::infinity() : Limits::infinity();
}

double JsonNumber::as_double() const {
  return is_ascii_digit(text.back()) ? *java_floating<double>(text) : *non_numeric_number(text);
}

bool JsonCursor::skip_some_blanks() {
  while (at_ != end_) {
    if (*at_ == ' ' || *at_ == '\n' || *at_ == '\r' || *at_ == '\t') {
      ++at_;
    } else if (syntax_.comments && accept("//")) {
      while (at_ != end_ && *at_ != '\n' && *at_ != '\r') ++at_;
    } else if (syntax_.comments && accept("/*")) {
      while (!accept("*/")) {
        if (at_ == end_) throw JsonSyntaxError("a comment is not closed");
        ++at_;
      }
    } else {
      return true;
    }
  }
  return false;
}

bool JsonCursor::accept(std::string_view word) {
  if (!std::string_view(at_, end_).starts_with(word)) return false;
  at_ += word.size();
  return true;
}

std::string_view JsonCursor::read_unquoted_name() {
  const char* const begin = at_;
  while (syntax_.unquoted_names && at_ != end_ && is_name_character(*at_)) ++at_;
  if (at_ == begin) throw JsonSyntaxError("a field has no name in quotes");
  return {begin, at_};
}

std::string_view JsonCursor::read_any_string() {
  const char quote = *at_++;
  if (quote == '\'' && !syntax_.single_quotes) throw JsonSyntaxError("a string is in single quotes");
  const char* run = at_;  // Of bytes that stand for themselves.
  bool has_escapes = false;
  bool is_ascii = true;
  while (true) {
    const char* const at = skip_plain_text(at_);
    if (at == end_) throw JsonSyntaxError("a string is not closed");
    at_ = at + 1;
    if (*at == quote) break;
    if (*at == '\\') {
      if (!std::exchange(has_escapes, true)) unescaped_.clear();
      unescaped_.append(run, at);
      read_escape();
      run = at_;
    } else if (static_cast<unsigned char>(*at) < ' ') {
      if (!syntax_.control_characters) throw JsonSyntaxError("a string holds a control character");
    } else if (static_cast<unsigned char>(*at) >= 0x80) {
      is_ascii = false;
    }
  }
  std::string_view text(run, at_ - 1);
  if (has_escapes) text = unescaped_.append(text);
  if (!is_ascii && !utf8::is_valid(text)) throw JsonSyntaxError("a string is not UTF-8");
  return text;
}

void JsonCursor::read_escape() {
  constexpr std::string_view kLetters = "\"\\/bfnrt";
  constexpr std::string_view kMeanings = "\"\\/\b\f\n\r\t";
  if (at_ == end_) throw JsonSyntaxError("a string is not closed");
  const char letter = *at_++;
  if (const std::size_t found = kLetters.find(letter); found != std::string_view::npos) {
    unescaped_ += kMeanings[found];
  } else if (letter == 'u') {
    char32_t code_point = read_hex_unit();
    if (const char* const after = at_; is_surrogate(code_point)) {
      const std::optional<char32_t> joined =
          accept("\\u") ? join_surrogates(code_point, read_hex_unit()) : std::nullopt;
      if (!joined) at_ = after;
      code_point = joined.value_or(U'?');
    }
    utf8::append(unescaped_, code_point);
  } else if (syntax_.any_escape || (letter == '\'' && syntax_.single_quotes)) {
    unescaped_ += letter;
  } else {
    throw JsonSyntaxError("a string holds an unknown escape");
  }
}

char32_t JsonCursor::read_hex_unit() {
  std::uint16_t unit = 0;
  if (end_ - at_ < 4 || std::from_chars(at_, at_ + 4, unit, 16).ptr != at_ + 4) {
    throw JsonSyntaxError("an escape lacks its four digits");
  }
  at_ += 4;
  return unit;
}

inline bool JsonCursor::skip_digits() {
  const char* const at = find(at_, [](ByteBlock bytes) { return bytes - '0' > 9; });
  return std::exchange(at_, at) != at;
}

JsonNumber JsonCursor::read_number() {
  const char* const begin = at_;
  if (*at_ == '-') ++at_;
  const char* const digits = at_;
  if (!skip_digits()) {
    at_ = begin;
    for (const std::string_view word : kNonNumericNumbers) {
      if (syntax_.non_numeric_numbers && accept(word)) return {word, false};
    }
    throw JsonSyntaxError("a value is missing or unknown");
  }
  if (*digits == '0' && at_ - digits > 1 && !syntax_.leading_zeros)
    throw JsonSyntaxError("a number has a leading zero");
  const char* const after_integer = at_;
  if (at_ != end_ && *at_ == ',' && depth_ > 0) return {{begin, at_}, true};
  if (accept(".") && !skip_digits()) throw JsonSyntaxError("a number ends in a point");
  if (accept("e") || accept("E")) {
    if (!accept("+")) accept("-");
    if (!skip_digits()) throw JsonSyntaxError("an exponent has no digits");
  }
  if (depth_ == 0 && at_ != end_ && *at_ > ' ') throw JsonSyntaxError("a number runs into other text");
  return {{begin, at_}, at_ == after_integer};
}

bool JsonCursor::read_boolean() {
  if (accept("true")) return true;
  if (accept("false")) return false;
  throw JsonSyntaxError("a value is missing or unknown");
}

std::string_view JsonCursor::skip() {
  const JsonKind kind = peek();
  const char* const begin = at_;
  switch (kind) {
    case JsonKind::Object:
      for_each_field([&](std::string_view /*name*/) { skip(); });
      break;
    case JsonKind::Array:
      for_each_element([&] { skip(); });
      break;
    case JsonKind::String:
      read_string();
      break;
    case JsonKind::Number:
      read_number();
      break;
    case JsonKind::Boolean:
      read_boolean();
      break;
    case JsonKind::Null:
      if (!accept("null")) throw JsonSyntaxError("a value is missing or unknown");
  }
  return {begin, at_};
}

}  // namespace firedrill
