#include "engine/values/java_regex.hpp"

#include <algorithm>
#include <charconv>
#include <vector>

#include <fmt/format.h>

#include "engine/base/error.hpp"
#include "engine/base/text.hpp"
#include "engine/values/charset.hpp"
#include "engine/values/number_text.hpp"
#include "engine/values/utf8.hpp"

namespace firedrill {
namespace {

// Java's \p{...} names that PCRE2 spells as POSIX classes.
constexpr std::string_view kPosixClasses[] = {"Lower", "Upper", "ASCII", "Alpha", "Digit",  "Alnum", "Punct",
                                              "Graph", "Print", "Blank", "Cntrl", "XDigit", "Space"};

std::string pcre_property(std::string_view name, bool negated) {
  if (std::ranges::contains(kPosixClasses, name))
    return fmt::format("[[:{}{}:]]", negated ? "^" : "", to_lower(name));
  if (name == "InCombiningDiacriticalMarks")
    return fmt::format(R"([{}\x{{300}}-\x{{36F}}])", negated ? "^" : "");
  if (name.starts_with("In") || name.starts_with("java"))
    not_supported(fmt::format("the regular expression class \\p{{{}}}", name));
  if (name.starts_with("Is")) name.remove_prefix(2);
  if (name == "Letter") name = "L";
  if (name == "Digit") name = "Nd";
  if (name == "Punctuation") name = "P";
  return fmt::format("\\{}{{{}}}", negated ? 'P' : 'p', name);
}

std::string pcre_character(char32_t c) { return fmt::format("\\x{{{:X}}}", static_cast<std::uint32_t>(c)); }

class RegexTranslator {
 public:
  explicit RegexTranslator(std::string_view java) : rest_(java) {}

  std::optional<std::string> run() {
    while (!rest_.empty()) {
      if (rest_.starts_with('{') && (rest_.size() < 2 || !is_ascii_digit(rest_[1]))) return std::nullopt;
      translate_next();
    }
    // As in Java, `.` and `$` know both halves of a Windows line end.
    return fmt::format("(*ANYCRLF){}{}", unicode_classes_ ? "(*UCP)" : "", out_);
  }

 private:
  struct Flags {
    bool ignore_case = false;
    bool unicode_case = false;
  };

  // Without the flag u, Java folds the case of ASCII letters only. PCRE2 always folds all.
  [[nodiscard]] bool folds_ascii_only() const {
    return scopes_.back().ignore_case && !scopes_.back().unicode_case;
  }

  std::string_view take(std::size_t size) {
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(taken.size());
    return taken;
  }
  bool accept(std::string_view prefix) { return rest_.starts_with(prefix) && !take(prefix.size()).empty(); }
  std::string_view take_through(std::string_view end) {
    return take(std::min(rest_.find(end), rest_.size()) + end.size());
  }
  char32_t take_number(std::size_t most, int base) {
    std::uint32_t value = 0;
    take(std::from_chars(rest_.data(), rest_.data() + std::min(most, rest_.size()), value, base).ptr -
         rest_.data());
    return value;
  }

  void translate_next() {
    if (accept("[")) {
      out_ += folds_ascii_only() ? "(?-i:" : "";
      translate_class();
      out_ += folds_ascii_only() ? ")" : "";
    } else if (accept("(")) {
      translate_group_start();
    } else if (rest_.starts_with("\\k<")) {
      out_ += take_through(">");
    } else if (static_cast<unsigned char>(rest_[0]) < 0x80 && rest_[0] != '\\') {
      if (rest_[0] == ')' && scopes_.size() > 1) scopes_.pop_back();
      out_ += take(1);
    } else if (const std::optional<char32_t> c = take_character()) {
      out_ += folds_ascii_only() && *c >= 0x80 ? "(?-i:" + pcre_character(*c) + ")" : pcre_character(*c);
    }
  }

  void translate_group_start() {
    Flags flags = scopes_.back();
    const std::size_t end = rest_.starts_with('?') ? rest_.find_first_not_of("idmsuxU-", 1) : 0;
    out_ += '(';
    if (end <= 1 || end == std::string_view::npos) return scopes_.push_back(flags);
    bool on = true;
    for (const char flag : take(end)) {
      if (flag == 'd') not_supported("the regular expression flag d");
      if (flag == '-') on = false;
      if (flag == 'i') flags.ignore_case = on;
      if (flag == 'U') unicode_classes_ |= on;
      if (flag == 'u' || flag == 'U') {
        flags.unicode_case = on;
      } else {
        out_ += flag;
      }
    }
    if (rest_.starts_with(')')) scopes_.back() = flags;
    scopes_.push_back(flags);
  }

  // Takes one character, or copies an escape that stands for something else and gives none.
  std::optional<char32_t> take_character() {
    if (rest_.starts_with("\\Q")) {
      out_ += take_through("\\E");
      return std::nullopt;
    }
    if (rest_.size() < 2 || !accept("\\"))
      return rest_ == "\\" ? copy(take(1)) : utf8::decode(take(utf8::next(rest_, 0)))[0];
    if (rest_.starts_with("p{") || rest_.starts_with("P{")) {
      const std::string_view whole = take_through("}");
      return copy(pcre_property(whole.substr(2, whole.size() - 3), whole[0] == 'P'));
    }
    if (accept("u")) {
      const char32_t unit = take_number(4, 16);
      if (unit >> 10U != 0x36 || (!rest_.starts_with("\\uD") && !rest_.starts_with("\\ud"))) return unit;
      take(2);
      return join_surrogates(unit, take_number(4, 16)).value_or(unit);
    }
    if (accept("x{")) {
      const char32_t c = take_number(6, 16);
      accept("}");
      return c;
    }
    if (accept("x")) return take_number(2, 16);
    if (accept("0")) return take_number(rest_ < "4" ? 3 : 2, 8);
    if (const std::size_t at = std::string_view("tnrfae").find(rest_[0]); at != std::string_view::npos)
      return take(1), U"\t\n\r\f\a\x1B"[at];
    const char letter = static_cast<char>(rest_[0] | 0x20);
    if (is_ascii_digit(rest_[0]) || (letter >= 'a' && letter <= 'z'))
      return copy("\\" + std::string(take(1)));
    return utf8::decode(take(utf8::next(rest_, 0)))[0];
  }

  std::optional<char32_t> copy(std::string_view text) {
    out_ += text;
    return std::nullopt;
  }

  // Every character is written by its code, so that none is taken for one of PCRE2's operators.
  void translate_class() {
    out_ += accept("^") ? "[^" : "[";
    for (bool first = true; !rest_.empty(); first = false) {
      if (!first && accept("]")) return out_.push_back(']');
      if (accept("[")) {
        translate_class();
      } else if (accept("&&")) {
        out_ += "&&";
      } else if (const std::optional<char32_t> low = take_character()) {
        const bool range = rest_.size() > 1 && rest_[1] != ']' && rest_[1] != '[' && accept("-");
        append_range(*low, range ? take_character().value_or(0) : *low);
      }
    }
  }

  void append_range(char32_t low, char32_t high) {
    out_ += pcre_character(low) + "-" + pcre_character(high);
    if (!folds_ascii_only()) return;
    for (const char32_t a : {U'a', U'A'}) {
      const char32_t first = std::max(low, a);
      const char32_t last = std::min<char32_t>(high, a + 25);
      if (first <= last) out_ += pcre_character(first ^ 0x20U) + "-" + pcre_character(last ^ 0x20U);
    }
  }

  std::string_view rest_;
  std::string out_;
  std::vector<Flags> scopes_{1};
  bool unicode_classes_ = false;
};

}  // namespace

std::optional<std::string> pcre_pattern(std::string_view java) {
  constexpr int kMostBrackets = 2000;  // Bounds the recursion.
  if (std::ranges::count(java, '[') > kMostBrackets)
    not_supported("a regular expression with more than 2,000 classes");
  return RegexTranslator(java).run();
}

}  // namespace firedrill
