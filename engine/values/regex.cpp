#include "engine/values/regex.hpp"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <fmt/format.h>
#include <pcre2.h>

#include "engine/base/error.hpp"
#include "engine/values/java_regex.hpp"
#include "engine/values/utf8.hpp"

namespace firedrill {

struct Regex::Code {
  std::unique_ptr<pcre2_code, decltype(&pcre2_code_free)> compiled;
};

namespace {

PCRE2_SPTR pcre_text(std::string_view text) {
  return reinterpret_cast<PCRE2_SPTR>(text.empty() ? "" : text.data());
}

}  // namespace

Regex::Regex(std::string_view pattern, std::string_view function) {
  const std::unique_ptr<pcre2_compile_context, decltype(&pcre2_compile_context_free)> context(
      pcre2_compile_context_create(nullptr), pcre2_compile_context_free);
  pcre2_set_compile_extra_options(context.get(),
                                  PCRE2_EXTRA_ALLOW_SURROGATE_ESCAPES | PCRE2_EXTRA_CASELESS_RESTRICT);
  constexpr std::uint32_t kOptions = PCRE2_UTF | PCRE2_MATCH_INVALID_UTF | PCRE2_ALT_EXTENDED_CLASS;
  const std::optional<std::string> translated = pcre_pattern(pattern);
  int error = 0;
  PCRE2_SIZE where = 0;
  pcre2_code* compiled = translated ? pcre2_compile(pcre_text(*translated), translated->size(), kOptions,
                                                    &error, &where, context.get())
                                    : nullptr;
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
