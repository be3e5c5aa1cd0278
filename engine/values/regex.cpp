#include "engine/values/regex.hpp"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <fmt/format.h>
#include <pcre2.h>

#include "engine/base/error.hpp"
#include "engine/values/java_regex.hpp"
#include "engine/values/text_scan.hpp"
#include "engine/values/utf8.hpp"

namespace firedrill {

using CompiledRegex = std::unique_ptr<pcre2_code, decltype(&pcre2_code_free)>;

// The last two are quicker ways to the same matches.
struct Regex::Code {
  CompiledRegex compiled;
  CompiledRegex for_ascii;  // Null if the pattern names a character past one byte.
  std::string literal;      // Unless it is empty, the one text that the pattern matches.
  int group_count = 0;
};

namespace {

PCRE2_SPTR pcre_text(std::string_view text) {
  return reinterpret_cast<PCRE2_SPTR>(text.empty() ? "" : text.data());
}

CompiledRegex compile_regex(const std::string& pattern, std::uint32_t options) {
  const std::unique_ptr<pcre2_compile_context, decltype(&pcre2_compile_context_free)> context(
      pcre2_compile_context_create(nullptr), pcre2_compile_context_free);
  pcre2_set_compile_extra_options(context.get(),
                                  PCRE2_EXTRA_ALLOW_SURROGATE_ESCAPES | PCRE2_EXTRA_CASELESS_RESTRICT);
  int error = 0;
  PCRE2_SIZE where = 0;
  return {pcre2_compile(pcre_text(pattern), pattern.size(), options | PCRE2_ALT_EXTENDED_CLASS, &error,
                        &where, context.get()),
          pcre2_code_free};
}

bool compile_to_machine_code(const CompiledRegex& regex) {
  return regex != nullptr && pcre2_jit_compile(regex.get(), PCRE2_JIT_COMPLETE) == 0;
}

std::string literal_of(std::string_view pattern) {
  constexpr std::string_view kSpecial = R"(\^$.|?*+()[]{})";
  std::string literal;
  for (std::size_t at = 0; at < pattern.size(); ++at) {
    const bool is_escaped = pattern[at] == '\\' && at + 1 < pattern.size();
    if (is_escaped) ++at;
    if (kSpecial.contains(pattern[at]) != is_escaped) return {};
    literal += pattern[at];
  }
  return literal;
}

}  // namespace

Regex::Regex(std::string_view pattern, std::string_view function) {
  const std::optional<std::string> translated = pcre_pattern(pattern);
  Code code{.compiled = {nullptr, pcre2_code_free}, .for_ascii = {nullptr, pcre2_code_free}};
  if (translated) code.compiled = compile_regex(*translated, PCRE2_UTF | PCRE2_MATCH_INVALID_UTF);
  if (code.compiled == nullptr) {
    fail(ErrorClass::Runtime, "INVALID_PARAMETER_VALUE.PATTERN",
         fmt::format("The value of parameter(s) `regexp` in `{}` is invalid: '{}'.", function, pattern));
  }
  std::uint32_t groups = 0;
  pcre2_pattern_info(code.compiled.get(), PCRE2_INFO_CAPTURECOUNT, &groups);
  code.group_count = static_cast<int>(groups);
  if (utf8::is_ascii(pattern)) code.literal = literal_of(pattern);
  if (code.literal.empty() && compile_to_machine_code(code.compiled) && utf8::is_ascii(*translated)) {
    CompiledRegex for_ascii = compile_regex(*translated, 0);
    if (compile_to_machine_code(for_ascii)) code.for_ascii = std::move(for_ascii);
  }
  code_ = std::make_shared<const Code>(std::move(code));
}

int Regex::group_count() const { return code_->group_count; }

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
  is_ascii_ = regex_.code_->for_ascii != nullptr && utf8::is_ascii(text);
}

bool Matcher::find() {
  if (next_ > text_.size()) return false;
  const Regex::Code& code = *regex_.code_;
  if (!code.literal.empty()) {
    bounds_[0] = find_text(text_, code.literal, next_);
    if (bounds_[0] == std::string_view::npos) return false;
    next_ = bounds_[1] = bounds_[0] + code.literal.size();
    return true;
  }
  auto* const match = static_cast<pcre2_match_data*>(match_.get());
  const auto run = [&](std::uint32_t options) {
    return pcre2_match(code.compiled.get(), pcre_text(text_), text_.size(), next_, options, match, nullptr);
  };
  int outcome = is_ascii_ ? pcre2_jit_match(code.for_ascii.get(), pcre_text(text_), text_.size(), next_, 0,
                                            match, nullptr)
                          : run(0);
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
