#include <algorithm>

#include <fmt/format.h>

#include "engine/expr/build.hpp"
#include "engine/functions/index_errors.hpp"
#include "engine/functions/scalar/families.hpp"
#include "engine/functions/text_columns.hpp"
#include "engine/values/utf8.hpp"

// Parts of strings. Positions count from 1, in characters for a string and in bytes for a binary value.
namespace firedrill::scalars {
namespace {

template <bool kCharacters>
Text slice(Text text, std::int32_t position, std::int32_t length) {
  std::int64_t first = position > 0 ? position - 1 : position;
  if (position < 0) first += kCharacters ? utf8::length(text) : std::ssize(text);
  const std::int64_t count = std::max<std::int64_t>(0, length + std::min<std::int64_t>(first, 0));
  first = std::max<std::int64_t>(first, 0);
  if constexpr (!kCharacters) return text.substr(std::min(first, std::ssize(text)), count);
  text.remove_prefix(utf8::offset(text, first));
  return count >= std::ssize(text) ? text : text.substr(0, utf8::offset(text, count));
}

// `part(text, row)` gives a part of each text.
template <class Part>
Column keep_parts(const Arguments& args, const Part& part) {
  constexpr std::size_t kShort = 32;  // A copy of a fixed size needs no call and no branch on the length.
  const Column& texts = args[0];
  const Text bytes = all_bytes(texts);
  const auto write = [&, end = bytes.data() + bytes.size()](char* out, std::int64_t row) {
    const Text kept = part(texts.text(row), row);
    if (kept.size() > kShort || kept.data() == nullptr || end - kept.data() < std::ptrdiff_t{kShort})
      return write_text(out, kept);
    std::memcpy(out, kept.data(), kShort);
    return out + kept.size();
  };
  return write_texts(args.result_type, nulls_among(args), bytes.size() + kShort, write);
}

// `bounds(row)` gives a position and a length.
template <class Bounds>
Column slice_rows(const Arguments& args, const Bounds& bounds) {
  const auto by = [&]<bool kCharacters> {
    return keep_parts(args, [&](Text text, std::int64_t row) {
      const auto [position, length] = bounds(row);
      return slice<kCharacters>(text, position, length);
    });
  };
  return args[0].type().is(Binary) || is_all_ascii(args[0]) ? by.template operator()<false>()
                                                            : by.template operator()<true>();
}

ExprPtr bind_substring(CallSite& site) {
  add_defaults(site, 2, {integer_literal(INT32_MAX)});
  site.coerce(0, {String, Binary});
  for (const std::size_t index : {1, 2}) site.coerce(index, Integer);
  return site.scalar(site.type(0), [](const Arguments& args) {
    return slice_rows(args,
                      [positions = args[1].data<std::int32_t>(), lengths = args[2].data<std::int32_t>()](
                          std::int64_t row) { return std::pair(positions[row], lengths[row]); });
  });
}

ExprPtr bind_left(CallSite& site) {
  site.expect_count(2);
  return site.defined_as(call_at(site, "substring", {site[0], integer_literal(1), site[1]}));
}

Column rightmost(const Arguments& args) {
  return slice_rows(args, [&](std::int64_t row) {
    const auto length = args[1].at<std::int32_t>(row);
    return length <= 0 ? std::pair(0, 0) : std::pair(-length, INT32_MAX);
  });
}

template <bool kCharacters>
std::string overlay(Text text, Text patch, std::int32_t position, std::int32_t length) {
  if (length < 0) length = static_cast<std::int32_t>(kCharacters ? utf8::length(patch) : std::ssize(patch));
  return fmt::format("{}{}{}", slice<kCharacters>(text, 1, position - 1), patch,
                     slice<kCharacters>(text, position + length, INT32_MAX));
}

ExprPtr bind_overlay(CallSite& site) {
  const bool binary = site.size() > 0 && site.type(0).is(Binary);
  const DataType type = binary ? Binary : String;
  return plain({{type, type, Integer, Integer}, type, {-1}}, binary ? overlay<false> : overlay<true>)(site);
}

Text up_to_delimiter(Text text, Text delimiter, std::int32_t count) {
  if (delimiter.empty() || count == 0) return {};
  std::size_t at = count > 0 ? Text::npos : text.size();
  for (std::int64_t left = std::abs(std::int64_t{count}); left > 0; --left) {
    at = count > 0 ? find_text(text, delimiter, at + 1)
         : at == 0 ? Text::npos
                   : text.rfind(delimiter, at - 1);
    if (at == Text::npos) return text;
  }
  return count > 0 ? text.substr(0, at) : text.substr(at + delimiter.size());
}

Text split_part(Text text, Text delimiter, std::int32_t number) {
  refuse_index_zero(number);
  const auto next = [&](std::size_t from) {
    return delimiter.empty() ? Text::npos : find_text(text, delimiter, from);
  };
  std::int64_t skipped = number > 0 ? number - 1 : std::int64_t{number} + 1;
  if (number < 0) {
    for (std::size_t at = next(0); at != Text::npos; at = next(at + delimiter.size())) ++skipped;
  }
  for (; skipped > 0 && next(0) != Text::npos; --skipped) text.remove_prefix(next(0) + delimiter.size());
  return skipped == 0 ? text.substr(0, next(0)) : Text();
}

template <bool kLeading, bool kTrailing>
Text strip(Text letters, Text text) {
  while (kLeading && !text.empty() && letters.contains(text.substr(0, utf8::next(text, 0))))
    text.remove_prefix(utf8::next(text, 0));
  while (kTrailing && !text.empty()) {
    std::size_t last = text.size() - 1;
    while (last > 0 && (text[last] & 0xC0) == 0x80) --last;
    if (!letters.contains(text.substr(last))) break;
    text = text.substr(0, last);
  }
  return text;
}

template <bool kLeading, bool kTrailing>
Text strip_spaces(Text text) {
  while (kLeading && text.starts_with(' ')) text.remove_prefix(1);
  while (kTrailing && text.ends_with(' ')) text.remove_suffix(1);
  return text;
}

// The characters to remove come first.
template <bool kLeading, bool kTrailing>
ExprPtr bind_trim(CallSite& site) {
  site.expect({String, String}, 1);
  if (site.size() == 1) {
    return site.scalar(String, [](const Arguments& args) {
      return keep_parts(args,
                        [](Text text, std::int64_t) { return strip_spaces<kLeading, kTrailing>(text); });
    });
  }
  site.display = [](std::span<const std::string> text) {
    return fmt::format("TRIM({} {} FROM {})",
                       !kTrailing  ? "LEADING"
                       : !kLeading ? "TRAILING"
                                   : "BOTH",
                       text[0], text[1]);
  };
  return site.scalar(String, kernel_of(strip<kLeading, kTrailing>));
}

ExprPtr bind_btrim(CallSite& site) {
  site.expect_count(1, 2);
  return site.defined_as(call_at(site, "trim", {site.arguments.rbegin(), site.arguments.rend()}));
}

// In characters from 1, searching from `start`; 0 if it is not there.
std::int32_t locate(Text part, Text text, std::int32_t start) {
  if (start < 1) return 0;
  if (part.empty()) return 1;
  const std::size_t at = find_text(text, part, utf8::offset(text, start - 1));
  return at == Text::npos ? 0 : static_cast<std::int32_t>(utf8::length(text.substr(0, at))) + 1;
}

ExprPtr bind_locate(CallSite& site) {
  add_defaults(site, 2, {integer_literal(1)});
  site.expect({String, String, Integer});
  const auto kernel = [](const Arguments& args) {
    ColumnBuilder out(Integer, args.rows);
    for (std::int64_t row = 0; row < args.rows; ++row) {
      if (args[2].is_null(row)) {
        out.append(std::int32_t{0});
      } else if (args[0].is_null(row) || args[1].is_null(row)) {
        out.append_null();
      } else {
        out.append(locate(args[0].text(row), args[1].text(row), args[2].at<std::int32_t>(row)));
      }
    }
    return out.finish();
  };
  return site.scalar(
      Integer,
      {.kernel = kernel, .nulls = site[0]->nullable || site[1]->nullable ? Nulls::WhenAnyIs : Nulls::Never});
}

std::int32_t find_in_set(Text item, Text list) {
  if (item.contains(',')) return 0;
  for (std::int32_t place = 1;; ++place) {
    const std::size_t comma = list.find(',');
    if (list.substr(0, comma) == item) return place;
    if (comma == Text::npos) return 0;
    list.remove_prefix(comma + 1);
  }
}

Column contains_rows(const Arguments& args) {
  if (has_one_text(args[1])) return contains_text(args[0], args[1].text(0));
  return map_all_rows<Text, Text>(args,
                                  [](Text text, Text part) { return find_text(text, part) != Text::npos; });
}

template <bool kAtStart>
Column has_affix(const Arguments& args) {
  return map_all_rows<Text, Text>(args, [](Text text, Text part) {
    return part.size() <= text.size() &&
           same_bytes(text.data() + (kAtStart ? 0 : text.size() - part.size()), part.data(), part.size());
  });
}

Binder text_test(Column (*test)(const Arguments&)) {
  return [test](CallSite& site) {
    site.expect_count(2);
    if (!site.type(0).is(Binary) || !site.type(1).is(Binary)) site.expect({String, String});
    return site.scalar(Boolean, {.kernel = test, .nulls = nullable_if(site.type(0).is(Binary))});
  };
}

}  // namespace

void add_slicing_functions(FunctionRegistry& registry) {
  registry.add({"substring", "str, pos, len",
                "Some characters from a position; a negative one counts from the end.", bind_substring});
  registry.add({"substr", "str, pos, len=None", "The same as `substring`.", bind_substring});
  registry.add({"left", "str, len", "The first characters.", bind_left});
  registry.add({"right", "str, len", "The last characters.",
                with_kernel({.inputs = {String, Integer}, .result = String, .nullable = true}, rightmost)});
  registry.add(
      {"overlay", "src, replace, pos, len=-1", "Writes one string over part of another.", bind_overlay});
  registry.add({"substring_index", "str, delim:lit, count:lit",
                "What comes before the nth delimiter, or after it if n is negative.",
                plain({{String, String, Integer}, String}, up_to_delimiter)});
  registry.add(
      {"split_part", "src, delimiter, partNum", "The nth part between delimiters.",
       plain({.inputs = {String, String, Integer}, .result = String, .nullable = true, .can_fail = true},
             split_part)});
  registry.add({"trim", "col, trim@0=None", "Removes spaces, or other characters, from both ends.",
                bind_trim<true, true>});
  registry.add({"ltrim", "col, trim@0=None", "Removes spaces, or other characters, from the start.",
                bind_trim<true, false>});
  registry.add({"rtrim", "col, trim@0=None", "Removes spaces, or other characters, from the end.",
                bind_trim<false, true>});
  registry.add({"btrim", "str, trim=None", "Like `trim`, with the characters second.", bind_btrim});
  registry.add({"locate", "substr:lit, str, pos:lit=1",
                "Where a substring first occurs from a position on, or 0.", bind_locate});
  registry.add({"position", "substr, str, start=None", "The same as `locate`.", bind_locate});
  registry.add(
      {"instr", "str, substr:lit", "Where a substring first occurs, or 0.",
       plain({{String, String}, Integer}, +[](Text text, Text part) { return locate(part, text, 1); })});
  registry.add({"find_in_set", "str, str_array", "The place of a string in a comma-separated list, or 0.",
                plain({{String, String}, Integer}, find_in_set)});
  registry.add({"contains", "left, right", "Whether a string has a substring.", text_test(contains_rows)});
  registry.add({"startswith", "str, prefix", "Whether a string has a prefix.", text_test(has_affix<true>)});
  registry.add({"endswith", "str, suffix", "Whether a string has a suffix.", text_test(has_affix<false>)});
}

}  // namespace firedrill::scalars
