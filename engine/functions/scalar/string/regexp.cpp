#include <fmt/format.h>

#include "engine/base/text.hpp"
#include "engine/expr/build.hpp"
#include "engine/functions/scalar/families.hpp"
#include "engine/functions/scalar/prepared.hpp"
#include "engine/values/number_text.hpp"
#include "engine/values/regex.hpp"
#include "engine/values/utf8.hpp"

// Each of these takes a string, then a pattern.
namespace firedrill::scalars {
namespace {

struct RegexRow {
  const Arguments& args;
  std::int64_t row;
  Text text;
  Matcher& matcher;  // Before its first match.
  Text function;

  [[nodiscard]] std::int32_t integer(std::size_t index) const { return args[index].at<std::int32_t>(row); }

  [[nodiscard]] Text chosen_group() const {
    const int count = matcher.regex().group_count();
    if (integer(2) < 0 || integer(2) > count) {
      fail_parameter(ErrorClass::Runtime, "REGEX_GROUP_INDEX", "idx", function,
                     fmt::format("Expects group index between 0 and {}, but got {}.", count, integer(2)));
    }
    return matcher.group(integer(2));
  }
};

Binder with_regex(Signature signature, void (*append)(const RegexRow&, ColumnBuilder&)) {
  return [signature = std::move(signature), append](CallSite& site) {
    bind_signature(site, signature, nullptr);
    const Prepared<Regex> regex(site, 1, [name = site.name](Text pattern) { return Regex(pattern, name); });
    Signature actual = signature;
    actual.can_fail |= regex.can_fail();
    return bind_signature(site, actual, [regex, append, name = site.name](const Arguments& args) {
      std::optional<Matcher> matcher;
      return build_rows(args, [&](ColumnBuilder& out, std::int64_t row) {
        if (const Regex& wanted = regex.at(args, row); !matcher || matcher->regex() != wanted)
          matcher.emplace(wanted);
        matcher->reset(args[0].text(row));
        append({args, row, args[0].text(row), *matcher, name}, out);
      });
    });
  };
}

ExprPtr bind_rlike(CallSite& site) {
  site.display = shown_as(to_upper(site.name));
  return with_regex({{String, String}, Boolean},
                    [](const RegexRow& at, ColumnBuilder& out) { out.append(at.matcher.find()); })(site);
}

void extract_first(const RegexRow& at, ColumnBuilder& out) {
  out.append(at.matcher.find() ? at.chosen_group() : Text());
}

void extract_every(const RegexRow& at, ColumnBuilder& out) {
  while (at.matcher.find()) out.child().append(at.chosen_group());
  out.end_nested();
}

void count_matches(const RegexRow& at, ColumnBuilder& out) {
  std::int32_t count = 0;
  while (at.matcher.find()) ++count;
  out.append(count);
}

void first_match(const RegexRow& at, ColumnBuilder& out) {
  at.matcher.find() && !at.matcher.group(0).empty() ? out.append(at.matcher.group(0)) : out.append_null();
}

void first_match_position(const RegexRow& at, ColumnBuilder& out) {
  out.append(static_cast<std::int32_t>(
      at.matcher.find() ? utf8::length(at.text.substr(0, at.matcher.begin())) + 1 : 0));
}

// Takes `1` or `{name}` off the front. A number has as many digits as still make a group.
std::optional<int> take_group_reference(Text& rest, const Regex& regex) {
  if (const std::size_t close = rest.find('}'); rest.starts_with('{') && close != Text::npos) {
    const std::string name(rest.substr(1, close - 1));
    rest.remove_prefix(close + 1);
    return regex.group_named(name);
  }
  std::optional<int> group;
  for (; !rest.empty() && is_ascii_digit(rest[0]); rest.remove_prefix(1)) {
    const int longer = group.value_or(0) * 10 + (rest[0] - '0');
    if (longer > regex.group_count()) break;
    group = longer;
  }
  return group;
}

// False if it is not a replacement that Java takes.
bool append_replacement(Text rest, const Matcher& matcher, ColumnBuilder& out) {
  const auto is_special = [](ByteBlock bytes) { return (bytes == '\\') | (bytes == '$'); };
  for (std::size_t special = 0; (special = find_byte(rest, 0, is_special)) < rest.size();) {
    out.append_bytes(rest.substr(0, special));
    const bool escapes = rest[special] == '\\';
    rest.remove_prefix(special + 1);
    if (rest.empty()) return false;
    if (escapes) {
      out.append_bytes(rest.substr(0, 1));
      rest.remove_prefix(1);
      continue;
    }
    const std::optional<int> group = take_group_reference(rest, matcher.regex());
    if (!group) return false;
    out.append_bytes(matcher.group(*group));
  }
  out.append_bytes(rest);
  return true;
}

void replace_matches(const RegexRow& at, ColumnBuilder& out) {
  const std::size_t start = utf8::offset(at.text, at.integer(3) - 1);
  if (at.integer(3) > 1 && start == at.text.size()) return out.append(at.text);
  const Text rest = at.text.substr(start);
  const Text replacement = at.args[2].text(at.row);
  out.append_bytes(at.text.substr(0, start));
  at.matcher.reset(rest);
  std::size_t copied = 0;
  for (; at.matcher.find(); copied = at.matcher.end()) {
    out.append_bytes(rest.substr(copied, at.matcher.begin() - copied));
    if (append_replacement(replacement, at.matcher, out)) continue;
    fail(
        ErrorClass::Runtime, "INVALID_REGEXP_REPLACE",
        fmt::format(
            R"(Could not perform regexp_replace for source = "{}", pattern = "{}", replacement = "{}" and position = {}.)",
            at.text, at.args[1].text(at.row), replacement, at.integer(3)));
  }
  out.append(rest.substr(copied));
}

ExprPtr bind_regexp_replace(CallSite& site) {
  ExprPtr bound = with_regex(
      {.inputs = {String, String, String, Integer}, .result = String, .defaults = {1}, .can_fail = true},
      replace_matches)(site);
  if (const Column position = site.constant(3); position.is_valid(0) && position.integer(0) <= 0) {
    site.mismatch("VALUE_OUT_OF_RANGE",
                  fmt::format("The position must be between (0, 2147483647] (current value = {}).",
                              position.integer(0)));
  }
  return bound;
}

// An empty pattern gives the characters, without the empty string that Java would add after them.
void split_at_matches(const RegexRow& at, ColumnBuilder& out) {
  const bool by_character = at.args[1].length(at.row) == 0;
  std::size_t start = 0;
  for (std::int32_t parts = 1; parts != at.integer(2) && at.matcher.find();) {
    if (at.matcher.end() == 0 || (by_character && at.matcher.end() == at.text.size())) continue;
    out.child().append(at.text.substr(start, at.matcher.begin() - start));
    start = at.matcher.end();
    ++parts;
  }
  out.child().append(at.text.substr(start));
  out.end_nested();
}

}  // namespace

void add_regexp_functions(FunctionRegistry& registry) {
  registry.add({"rlike",
                "str, regexp",
                "Whether a Java regular expression matches anywhere.",
                bind_rlike,
                {"regexp", "regexp_like"}});
  registry.add(
      {"regexp_extract", "str, pattern:lit, idx:lit", "A group of the first match, or an empty string.",
       with_regex({.inputs = {String, String, Integer}, .result = String, .defaults = {1}, .can_fail = true},
                  extract_first)});
  registry.add({"regexp_extract_all", "str, regexp, idx:lit=None", "A group of each match.",
                with_regex({.inputs = {String, String, Integer},
                            .result = DataType::array(String),
                            .defaults = {1},
                            .can_fail = true},
                           extract_every)});
  registry.add({"regexp_replace", "string, pattern:lit, replacement:lit",
                "Replaces each match; $1 stands for a group.", bind_regexp_replace});
  registry.add({"regexp_count", "str, regexp", "The number of matches.",
                with_regex({{String, String}, Integer}, count_matches)});
  registry.add({"regexp_substr", "str, regexp", "The first match, or NULL.",
                with_regex({.inputs = {String, String}, .result = String, .nullable = true}, first_match)});
  registry.add({"regexp_instr", "str, regexp, idx:lit=None", "Where the first match starts, or 0.",
                with_regex({{String, String, Integer}, Integer, {0}}, first_match_position)});
  registry.add(
      {"split", "str, pattern:lit, limit=-1", "The parts between matches, up to a limit.",
       with_regex({{String, String, Integer}, DataType::array(String, false), {-1}}, split_at_matches)});
}

}  // namespace firedrill::scalars
