#include <fmt/format.h>

#include "engine/functions/cast/errors.hpp"
#include "engine/functions/scalar/families.hpp"
#include "engine/functions/scalar/prepared.hpp"
#include "engine/functions/text_columns.hpp"
#include "engine/values/utf8.hpp"

namespace firedrill::scalars {
namespace {

// A LIKE pattern, as the stretches between its % signs. The first is tied to the start of the text and the
// last to its end; each one between takes its earliest place, so matching never backtracks.
class LikePattern {
 public:
  LikePattern(Text pattern, Text escape) {
    for (std::size_t at = 0; at < pattern.size();) {
      const bool escaped = pattern.substr(at).starts_with(escape);
      if (escaped) at += escape.size();
      if (at == pattern.size())
        reject(pattern, "ESC_AT_THE_END", "The escape character is not allowed to end with.");
      const Text letter = pattern.substr(at, utf8::next(pattern, at) - at);
      at += letter.size();
      if (escaped && letter != "%" && letter != "_" && letter != escape)
        reject(pattern, "ESC_IN_THE_MIDDLE",
               fmt::format("The escape character is not allowed to precede {}.", sql_string(letter)));
      if (!escaped && letter == "%") {
        stretches_.emplace_back();
      } else {
        stretches_.back() += !escaped && letter == "_" ? Text(&kAnyCharacter, 1) : letter;
      }
    }
    literal_ = std::ranges::none_of(
        stretches_, [](const std::string& stretch) { return stretch.contains(kAnyCharacter); });
  }

  [[nodiscard]] bool matches(Text text) const {
    std::size_t at = match_at(text, 0, stretches_.front());
    if (at == Text::npos || stretches_.size() == 1) return at == text.size();
    for (std::size_t index = 1; index + 1 < stretches_.size() && at != Text::npos; ++index)
      at = find(text, at, stretches_[index]);
    if (at == Text::npos) return false;
    if (literal_) return text.substr(at).ends_with(stretches_.back());
    const std::int64_t spare = utf8::length(text.substr(at)) - utf8::length(stretches_.back());
    return match_at(text, at + utf8::offset(text.substr(at), spare), stretches_.back()) == text.size();
  }

 private:
  static constexpr char kAnyCharacter = '\xFF';  // No UTF-8 text has this byte.

  [[noreturn]] static void reject(Text pattern, Text why, Text detail) {
    fail_analysis(fmt::format("INVALID_FORMAT.{}", why),
                  fmt::format("The format is invalid: {}. {}", sql_string(pattern), detail));
  }

  // Both give the offset after the match.
  static std::size_t match_at(Text text, std::size_t at, Text stretch) {
    for (const char wanted : stretch) {
      if (at == text.size() || (wanted != kAnyCharacter && wanted != text[at])) return Text::npos;
      at = wanted == kAnyCharacter ? utf8::next(text, at) : at + 1;
    }
    return at;
  }
  [[nodiscard]] std::size_t find(Text text, std::size_t from, Text stretch) const {
    if (literal_ || stretch.empty()) {
      const std::size_t at = find_text(text, stretch, from);
      return at == Text::npos ? at : at + stretch.size();
    }
    for (; from < text.size(); from = utf8::next(text, from)) {
      if (const std::size_t end = match_at(text, from, stretch); end != Text::npos) return end;
    }
    return Text::npos;
  }

  std::vector<std::string> stretches_{1};
  bool literal_ = true;  // Has no _.
};

ExprPtr bind_like(CallSite& site) {
  site.expect({String, String, String}, 1);
  const std::string escape = site.size() == 3 ? constant_text(site, 2).value_or("") : "\\";
  if (utf8::length(escape) != 1) {
    fail_analysis(
        "INVALID_ESCAPE_CHAR",
        fmt::format("`EscapeChar` should be a string literal of length one, but got \"{}\".", escape));
  }
  site.arguments.resize(2);
  const bool folds = site.name == "ilike";
  if (!folds) {
    site.display = [escape](std::span<const std::string> text) {
      return text[0] + " LIKE " + text[1] + (escape == "\\" ? "" : " ESCAPE '" + escape + "'");
    };
  }
  const Prepared<LikePattern> pattern(
      site, 1, [=](Text text) { return LikePattern(folds ? utf8::lower(text) : text, escape); });
  const auto kernel = [=](const Arguments& args) {
    const Column texts = folds ? change_case(args[0], false) : args[0];
    const auto matches = [&](std::int64_t row) {
      return texts.is_valid(row) && args[1].is_valid(row) && pattern.at(args, row).matches(texts.text(row));
    };
    return generate_column<bool>(Boolean, args.rows, matches).with_nulls_of(args[0]).with_nulls_of(args[1]);
  };
  return site.scalar(Boolean, {.kernel = kernel, .can_fail = pattern.can_fail(), .variant = escape});
}

}  // namespace

void add_like_functions(FunctionRegistry& registry) {
  registry.add({"like", "str, pattern, escapeChar:lit=None",
                "Matches a pattern in which % is any text and _ any character.", bind_like});
  registry.add({"ilike", "str, pattern, escapeChar:lit=None", "Like `like`, in any case.", bind_like});
}

}  // namespace firedrill::scalars
