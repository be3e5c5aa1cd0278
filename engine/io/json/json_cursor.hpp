#pragma once

#include <cstdint>
#include <exception>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "engine/io/options.hpp"
#include "engine/values/text_scan.hpp"

namespace firedrill {

// What Jackson, Spark's parser, may be told to allow beyond the standard.
struct JsonSyntax {
  bool single_quotes = true;
  bool non_numeric_numbers = true;  // NaN, Infinity
  bool comments = false;
  bool unquoted_names = false;
  bool leading_zeros = false;
  bool any_escape = false;
  bool control_characters = false;

  static JsonSyntax of(const Options& options);
};

class JsonSyntaxError : public std::exception {
 public:
  explicit JsonSyntaxError(const char* reason) : reason_(reason) {}
  [[nodiscard]] const char* what() const noexcept override { return reason_; }

 private:
  const char* reason_;
};

enum class JsonKind { Object, Array, String, Number, Boolean, Null };

struct JsonNumber {
  std::string_view text;
  bool is_integer = true;

  [[nodiscard]] double as_double() const;
};

// Walks over JSON text and builds nothing. Every method throws JsonSyntaxError. A view that it gives is valid
// until the next one. What follows the first value is never looked at, as in Spark.
class JsonCursor {
 public:
  static constexpr int kMaxDepth = 1000;  // Jackson's.

  JsonCursor(std::string_view text, JsonSyntax syntax)
      : begin_(text.data()), at_(begin_), end_(at_ + text.size()), syntax_(syntax) {}

  bool at_end() { return !skip_blanks(); }
  JsonKind peek();  // At the next value, which one of the methods below must then consume.

  // `visit(name)` consumes each field's value.
  template <class Visit>
  void for_each_field(Visit&& visit) {
    for (bool more = enter('}'); more; more = advance('}')) visit(read_name());
  }
  // The same for a caller that can guess each name, which saves the search for its end. `guess()` gives a
  // name that is_plain_name(), or an empty one, and `visit(name, was_guessed)` is told the outcome.
  template <class Guess, class Visit>
  void for_each_field(Guess&& guess, Visit&& visit) {
    for (bool more = enter('}'); more; more = advance('}')) {
      const std::string_view name = guess();
      const bool is_right = !name.empty() && accept_name(name);
      visit(is_right ? name : read_name(), is_right);
    }
  }
  static bool is_plain_name(std::string_view name) {
    return JsonCursor(name, {}).skip_plain_text(name.data()) == name.data() + name.size();
  }
  template <class Visit>
  void for_each_element(Visit&& visit) {
    for (bool more = enter(']'); more; more = advance(']')) visit();
  }
  std::string_view read_string();
  JsonNumber read_number();
  bool read_boolean();
  std::string_view skip();  // Any value. Gives its text as it stands.

 private:
  bool skip_blanks() { return (at_ != end_ && *at_ > ' ' && *at_ != '/') || skip_some_blanks(); }
  bool skip_some_blanks();
  char next_mark();
  bool enter(char closer);
  bool advance(char closer);
  bool accept(std::string_view word);
  std::string_view read_name();
  bool accept_name(std::string_view name);
  std::string_view read_unquoted_name();
  std::string_view read_any_string();
  template <class Test>
  const char* find(const char* from, const Test& test) const {
    return begin_ + find_byte({begin_, end_}, from - begin_, test);
  }
  // Past the bytes that need no second look inside a string.
  const char* skip_plain_text(const char* from) const {
    return find(from, [](ByteBlock bytes) {
      return (bytes - ' ' >= 0x60) | (bytes == '"') | (bytes == '\'') | (bytes == '\\');
    });
  }
  void read_escape();
  char32_t read_hex_unit();
  bool skip_digits();

  const char* begin_;
  const char* at_;
  const char* end_;
  JsonSyntax syntax_;
  int depth_ = 0;
  std::string unescaped_;
};

inline char JsonCursor::next_mark() {
  if (!skip_blanks()) throw JsonSyntaxError("it ends too early");
  return *at_;
}

inline JsonKind JsonCursor::peek() {
  switch (next_mark()) {
    case '{':
      return JsonKind::Object;
    case '[':
      return JsonKind::Array;
    case '"':
    case '\'':
      return JsonKind::String;
    case 't':
    case 'f':
      return JsonKind::Boolean;
    case 'n':
      return JsonKind::Null;
    default:
      return JsonKind::Number;
  }
}

inline std::string_view JsonCursor::read_string() {
  const char* const last = skip_plain_text(at_ + 1);
  if (*at_ != '"' || last == end_ || *last != '"') return read_any_string();
  return {std::exchange(at_, last + 1) + 1, last};
}

inline bool JsonCursor::accept_name(std::string_view name) {
  const std::size_t size = name.size();
  if (!skip_blanks() || static_cast<std::size_t>(end_ - at_) < size + 3 || at_[0] != '"' ||
      at_[size + 1] != '"' || at_[size + 2] != ':' || !same_bytes(at_ + 1, name.data(), size))
    return false;
  at_ += size + 3;
  return true;
}

inline std::string_view JsonCursor::read_name() {
  const char mark = next_mark();
  const std::string_view name = mark == '"' || mark == '\'' ? read_string() : read_unquoted_name();
  if (next_mark() != ':') throw JsonSyntaxError("a colon is missing");
  ++at_;
  return name;
}

inline bool JsonCursor::enter(char closer) {
  ++at_;
  if (++depth_ > kMaxDepth) throw JsonSyntaxError("it is nested more than 1000 deep");
  return next_mark() != closer || advance(closer);
}

inline bool JsonCursor::advance(char closer) {
  const char mark = next_mark();
  ++at_;
  if (mark == ',') return true;
  if (mark != closer) throw JsonSyntaxError("a comma is missing");
  --depth_;
  return false;
}

// The special values that a number or a string may spell.
std::optional<double> non_numeric_number(std::string_view text);

}  // namespace firedrill
