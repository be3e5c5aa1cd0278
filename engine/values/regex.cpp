#include "engine/values/regex.hpp"

#include <algorithm>
#include <cctype>

#define PCRE2_CODE_UNIT_WIDTH 8
#include <fmt/format.h>
#include <pcre2.h>

#include "engine/base/error.hpp"
#include "engine/values/utf8.hpp"

namespace firedrill {

struct Regex::Code {
  std::unique_ptr<pcre2_code, decltype(&pcre2_code_free)> compiled;
};

namespace {

// Java's \p{...} names that PCRE2 spells as POSIX classes.
constexpr std::string_view kPosixClasses[] = {"Lower", "Upper", "ASCII", "Alpha", "Digit",  "Alnum", "Punct",
                                              "Graph", "Print", "Blank", "Cntrl", "XDigit", "Space"};

std::string pcre_property(std::string_view name, bool negated) {
  if (std::ranges::contains(kPosixClasses, name)) {
    std::string lowered(name);
    for (char& c : lowered) c |= 0x20;
    return fmt::format("[[:{}{}:]]", negated ? "^" : "", lowered);
  }
  if (name.starts_with("In") || name.starts_with("java"))
    not_supported(fmt::format("the regular expression class \\p{{{}}}", name));
  if (name.starts_with("Is")) name.remove_prefix(2);
  if (name == "Letter") name = "L";
  if (name == "Digit") name = "Nd";
  if (name == "Punctuation") name = "P";
  return fmt::format("\\{}{{{}}}", negated ? 'P' : 'p', name);
}

// Rewrites what the two dialects spell differently. Nested classes and && are left to PCRE2's extended
// classes.
std::string pcre_pattern(std::string_view java) {
  std::string out;
  int class_depth = 0;
  for (std::size_t at = 0; at < java.size();) {
    const std::string_view rest = java.substr(at);
    std::size_t taken = rest[0] == '\\' ? 2 : 1;
    if (rest.starts_with("\\Q")) {
      taken = std::min(rest.find("\\E"), rest.size()) + 2;
      out += rest.substr(0, taken);
    } else if (rest.starts_with("\\u") && rest.size() >= 6) {
      taken = 6;
      out += fmt::format("\\x{{{}}}", rest.substr(2, 4));
    } else if ((rest.starts_with("\\p{") || rest.starts_with("\\P{")) && rest.contains('}')) {
      taken = rest.find('}') + 1;
      out += pcre_property(rest.substr(3, taken - 4), rest[1] == 'P');
    } else if (class_depth > 0 &&
               (rest[0] == ':' || rest[0] == '|' || rest[0] == '~' || rest[0] == '.' || rest[0] == '=')) {
      out += {'\\', rest[0]};  // Java has no [:alpha:], and no operators but &&.
    } else if (class_depth > 0 && rest.size() > 2 && rest[0] == '\\' && rest[2] == '-' &&
               std::string_view("dDsSwW").contains(rest[1])) {
      taken = 3;
      out += fmt::format("\\{}\\-", rest[1]);
    } else {
      class_depth += rest[0] == '[' ? 1 : rest[0] == ']' && class_depth > 0 ? -1 : 0;
      out += rest.substr(0, taken);
    }
    at += taken;
  }
  return out;
}

PCRE2_SPTR pcre_text(std::string_view text) {
  return reinterpret_cast<PCRE2_SPTR>(text.empty() ? "" : text.data());
}

}  // namespace

Regex::Regex(std::string_view pattern, std::string_view function) {
  // Like Java's, `.` and `$` know every kind of line end.
  const std::string translated = "(*ANYCRLF)" + pcre_pattern(pattern);
  int error = 0;
  PCRE2_SIZE where = 0;
  pcre2_code* compiled =
      pcre2_compile(pcre_text(translated), translated.size(),
                    PCRE2_UTF | PCRE2_MATCH_INVALID_UTF | PCRE2_ALT_EXTENDED_CLASS, &error, &where, nullptr);
  if (compiled == nullptr) {
    fail(ErrorClass::Runtime, "INVALID_PARAMETER_VALUE.PATTERN",
         fmt::format("The value of parameter(s) `regexp` in `{}` is invalid: '{}'.", function, pattern));
  }
  pcre2_jit_compile(compiled, PCRE2_JIT_COMPLETE);
  code_ = std::make_shared<const Code>(Code{{compiled, pcre2_code_free}});
}

int Regex::group_count() const {
  std::uint32_t count = 0;
  pcre2_pattern_info(code_->compiled.get(), PCRE2_INFO_CAPTURECOUNT, &count);
  return static_cast<int>(count);
}

std::optional<int> Regex::group_named(const std::string& name) const {
  const int index = pcre2_substring_number_from_name(code_->compiled.get(), pcre_text(name));
  return index < 0 ? std::nullopt : std::optional(index);
}

Matcher::Matcher(Regex regex)
    : regex_(std::move(regex)),
      match_(pcre2_match_data_create_from_pattern(regex_.code_->compiled.get(), nullptr),
             pcre2_match_data_free),
      bounds_(pcre2_get_ovector_pointer(static_cast<pcre2_match_data*>(match_.get()))) {}

void Matcher::reset(std::string_view text, std::size_t from) {
  text_ = text;
  next_ = from;
}

bool Matcher::find() {
  if (next_ > text_.size()) return false;
  const auto run = [&](std::uint32_t options) {
    return pcre2_match(regex_.code_->compiled.get(), pcre_text(text_), text_.size(), next_, options,
                       static_cast<pcre2_match_data*>(match_.get()), nullptr);
  };
  int outcome = run(0);
  if (outcome == PCRE2_ERROR_JIT_STACKLIMIT) outcome = run(PCRE2_NO_JIT);
  if (outcome == PCRE2_ERROR_NOMATCH) return false;
  if (outcome < 0)
    not_supported("a regular expression that backtracks more than ten million times on one value");
  // After an empty match, Java goes on from the next character.
  next_ = end() > begin() ? end() : end() < text_.size() ? utf8::next(text_, end()) : end() + 1;
  return true;
}

std::string_view Matcher::group(int index) const {
  const std::size_t first = bounds_[2 * index];
  return first == PCRE2_UNSET ? std::string_view() : text_.substr(first, bounds_[2 * index + 1] - first);
}

}  // namespace firedrill
