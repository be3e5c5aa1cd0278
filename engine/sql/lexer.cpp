#include "engine/sql/lexer.hpp"

#include <array>
#include <charconv>
#include <optional>

#include <utf8proc.h>

#include "engine/base/error.hpp"
#include "engine/base/limits.hpp"
#include "engine/base/text.hpp"

namespace firedrill::sql {
namespace {

constexpr std::string_view kNoBreakSpace = "\u00a0";

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
bool is_word_letter(char letter) {
  const char lower = static_cast<char>(letter | 0x20);
  return is_digit(letter) || letter == '_' || (lower >= 'a' && lower <= 'z') || (letter & 0x80) != 0;
}

// The value of exactly `count` digits at the start of `text`.
std::optional<std::int32_t> leading_code(std::string_view text, std::size_t count, int base) {
  std::uint32_t code = 0;
  if (text.size() < count) return std::nullopt;
  const char* end = text.data() + count;
  return std::from_chars(text.data(), end, code, base).ptr == end ? std::optional<std::int32_t>(code)
                                                                  : std::nullopt;
}

// Appends what the escape after a backslash stands for, and returns its length.
std::size_t unescape(std::string_view escape, std::string& into) {
  const auto add_code = [&](std::int32_t code, std::size_t length) {
    std::array<utf8proc_uint8_t, 4> bytes{};
    const auto size = utf8proc_encode_char(utf8proc_codepoint_valid(code) ? code : '?', bytes.data());
    into.append(bytes.begin(), bytes.begin() + size);
    return length;
  };
  if (const auto unit = escape[0] == 'u' ? leading_code(escape.substr(1), 4, 16) : std::nullopt) {
    const auto low =
        escape.substr(5).starts_with("\\u") ? leading_code(escape.substr(7), 4, 16) : std::nullopt;
    if (low && (*unit & 0xfc00) == 0xd800 && (*low & 0xfc00) == 0xdc00) {
      return add_code(0x10000 + ((*unit & 0x3ff) << 10) + (*low & 0x3ff), 11);
    }
    return add_code(*unit, 5);
  }
  if (const auto code = escape[0] == 'U' ? leading_code(escape.substr(1), 8, 16) : std::nullopt) {
    return add_code(*code, 9);
  }
  if (const auto code = leading_code(escape, 3, 8); code && *code < 128) return add_code(*code, 3);
  constexpr std::string_view kLetters = "0bnrtZ";
  constexpr std::array kMeanings{'\0', '\b', '\n', '\r', '\t', '\x1a'};
  if (escape[0] == '%' || escape[0] == '_') into += '\\';  // Left for LIKE.
  into += kLetters.contains(escape[0]) ? kMeanings[kLetters.find(escape[0])] : escape[0];
  return 1;
}

class Lexer {
 public:
  explicit Lexer(const std::shared_ptr<const std::string>& sql) : sql_(sql), text_(*sql) {}

  Token next() {
    skip_blanks();
    Token token{.begin = at_};
    if (at_ < text_.size() && !read_quoted(token) && !read_number(token) && !read_word(token)) {
      read_symbol(token);
    }
    token.end = at_;
    return token;
  }

 private:
  [[nodiscard]] char letter(std::size_t place) const { return place < text_.size() ? text_[place] : '\0'; }
  [[nodiscard]] std::string_view rest() const { return text_.substr(at_); }

  [[nodiscard]] bool is_in_word(std::size_t place) const {
    return is_word_letter(letter(place)) && !text_.substr(place).starts_with(kNoBreakSpace);
  }

  void skip_blanks() {
    while (at_ < text_.size()) {
      if (std::string_view(" \t\r\n\f\v").contains(text_[at_])) {
        ++at_;
      } else if (rest().starts_with(kNoBreakSpace)) {
        at_ += kNoBreakSpace.size();
      } else if (rest().starts_with("--")) {
        at_ = std::min(text_.find('\n', at_), text_.size());
      } else if (rest().starts_with("/*") && !rest().starts_with("/*+")) {
        skip_comment();
      } else {
        return;
      }
    }
  }

  void skip_comment() {
    const std::size_t begin = at_;
    for (int depth = 0; at_ < text_.size();) {
      const int change = rest().starts_with("/*") ? 1 : rest().starts_with("*/") ? -1 : 0;
      at_ += change == 0 ? 1 : 2;
      depth += change;
      if (depth == 0) return;
    }
    SparkError error(ErrorClass::Parse, "UNCLOSED_BRACKETED_COMMENT",
                     "Found an unclosed bracketed comment. Please, append */ at the end of the comment.");
    error.locate(std::make_shared<Origin>(Origin{.sql = sql_, .begin = begin, .end = at_}));
    throw SparkError(error);
  }

  bool read_quoted(Token& token) {
    const bool raw = (letter(at_) | 0x20) == 'r' && (letter(at_ + 1) == '\'' || letter(at_ + 1) == '"');
    std::size_t place = raw ? at_ + 1 : at_;
    const char quote = text_[place++];
    if (quote != '\'' && quote != '"' && quote != '`') return false;
    std::string value;
    while (place < text_.size()) {
      const char next = text_[place++];
      if (next == quote && (raw || letter(place) != quote)) {
        token.kind = quote == '`' ? Token::Kind::QuotedName : Token::Kind::String;
        token.text = std::move(value);
        at_ = place;
        return true;
      }
      if (next == '\\' && !raw && quote != '`' && place < text_.size()) {
        place += unescape(text_.substr(place), value);
      } else {
        value += next;
        place += next == quote ? 1 : 0;
      }
    }
    return false;
  }

  bool read_number(Token& token) {
    std::size_t place = at_;
    const auto skip_digits = [&] {
      while (is_digit(letter(place))) ++place;
    };
    skip_digits();
    if (letter(place) == '.' && (place > at_ || is_digit(letter(place + 1)))) {
      ++place;
      skip_digits();
    }
    if (place == at_) return false;
    const std::size_t exponent = place + (letter(place + 1) == '-' || letter(place + 1) == '+' ? 2 : 1);
    if ((letter(place) | 0x20) == 'e' && is_digit(letter(exponent))) {
      place = exponent;
      skip_digits();
    }
    const std::size_t digits_end = place;
    while (is_in_word(place)) ++place;
    // With any other letters it is a name, such as 1st.
    const std::string suffix = to_lower(text_.substr(digits_end, place - digits_end));
    if (suffix != "bd" && (suffix.size() > 1 || !std::string_view("lsyfd").contains(suffix))) return false;
    return finish(token, Token::Kind::Number, place - at_);
  }

  bool read_word(Token& token) {
    std::size_t length = 0;
    while (is_in_word(at_ + length)) ++length;
    return length > 0 && finish(token, Token::Kind::Word, length);
  }

  void read_symbol(Token& token) {
    // `>>` is left as two tokens, since it also closes two types.
    std::size_t length = 1;
    for (const std::string_view symbol :
         {"<=>", "/*+", "*/", "<=", ">=", "<>", "!=", "!<", "!>", "==", "||", "::", "->", "=>", "<<", "|>"}) {
      if (length == 1 && rest().starts_with(symbol) && (symbol != "*/" || in_hint_)) length = symbol.size();
    }
    finish(token, Token::Kind::Symbol, length);
    in_hint_ = token.text == "/*+" || (in_hint_ && token.text != "*/");
  }

  bool finish(Token& token, Token::Kind kind, std::size_t length) {
    token.kind = kind;
    token.text = text_.substr(at_, length);
    at_ += length;
    return true;
  }

  std::shared_ptr<const std::string> sql_;
  std::string_view text_;
  std::size_t at_ = 0;
  bool in_hint_ = false;
};

}  // namespace

std::vector<Token> tokenize(const std::shared_ptr<const std::string>& sql) {
  Lexer lexer(sql);
  std::vector<Token> tokens{lexer.next()};
  while (tokens.back().kind != Token::Kind::End) {
    limits::check(std::ssize(tokens), limits::kSqlTokens, "words and signs in SQL text");
    tokens.push_back(lexer.next());
  }
  return tokens;
}

}  // namespace firedrill::sql
