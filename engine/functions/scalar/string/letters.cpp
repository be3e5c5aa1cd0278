#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include "engine/expr/build.hpp"
#include "engine/functions/scalar/families.hpp"
#include "engine/functions/text_columns.hpp"
#include "engine/values/number_text.hpp"
#include "engine/values/utf8.hpp"

// Functions that look at a string letter by letter.
namespace firedrill::scalars {
namespace {

Binder case_change(bool upper) {
  return with_kernel({.inputs = {String}, .result = String, .one_to_one = true},
                     [upper](const Arguments& args) { return change_case(args[0], upper); });
}

std::string capitalize_words(Text text) {
  const std::string lowered = utf8::lower(text);
  std::string result;
  for (std::size_t at = 0, next = 0; at < lowered.size(); at = next) {
    next = utf8::next(lowered, at);
    const Text letter = Text(lowered).substr(at, next - at);
    if (at > 0 && lowered[at - 1] != ' ') {
      result += letter;
      continue;
    }
    const std::string capital = utf8::upper(letter);
    const std::size_t first = utf8::next(capital, 0);
    result += capital.substr(0, first) + utf8::lower(capital.substr(first));
  }
  return result;
}

Column capitalize_rows(const Arguments& args) {
  if (!is_all_ascii(args[0])) return map_rows<Text>(args, capitalize_words);
  const Column lowered = change_case(args[0], false);
  const auto write = [&](char* out, std::int64_t row) {
    char before = ' ';
    for (const char letter : lowered.text(row)) {
      const bool rises = (before == ' ') & (static_cast<unsigned char>(letter - 'a') < 26);
      *out++ = static_cast<char>(letter - (rises ? 0x20 : 0));
      before = letter;
    }
    return out;
  };
  return write_texts(String, lowered, all_bytes(lowered).size(), write);
}

std::int32_t count_characters(Text text) { return static_cast<std::int32_t>(utf8::length(text)); }

Binder measure(bool in_characters, std::int32_t per_byte = 1) {
  return [=](CallSite& site) {
    site.expect_count(1);
    site.coerce(0, {String, Binary});
    return site.scalar(Integer, [=](const Arguments& args) {
      const Column& texts = args[0];
      if (in_characters && texts.type().is(String) && !is_all_ascii(texts))
        return map_rows<Text>(args, count_characters);
      const auto size = [&](std::int64_t row) {
        return static_cast<std::int32_t>(texts.length(row)) * per_byte;
      };
      return generate_column<std::int32_t>(Integer, args.rows, size).with_nulls_of(texts);
    });
  };
}

std::int32_t first_code_point(Text text) {
  return text.empty() ? 0 : static_cast<std::int32_t>(utf8::decode(text.substr(0, utf8::next(text, 0)))[0]);
}

std::string latin_character(std::int64_t code) {
  std::string text;
  if (code >= 0) utf8::append(text, code & 0xFF);
  return text;
}

// By a table of bytes, for the common case of ASCII throughout.
Column translate_bytes(const Column& texts, Text from, Text to) {
  constexpr char kDropped = '\x80';
  std::array<char, 128> table{};
  std::ranges::iota(table, 0);
  for (std::size_t place = from.size(); place-- > 0;)
    table[from[place]] = place < to.size() ? to[place] : kDropped;
  const auto write = [&](char* out, std::int64_t row) {
    for (const char letter : texts.text(row)) {
      const char changed = *out = table[letter];
      out += changed != kDropped ? 1 : 0;
    }
    return out;
  };
  return write_texts(String, texts, all_bytes(texts).size(), write);
}

Column translate_rows(const Arguments& args) {
  if (has_one_text(args[1]) && has_one_text(args[2]) && std::ranges::all_of(args.columns, is_all_ascii))
    return translate_bytes(args[0], args[1].text(0), args[2].text(0));
  Text last_from;
  Text last_to;
  std::u32string from;
  std::u32string to;
  return build_texts(args, [&](std::string& text, std::int64_t row) {
    if (args[1].text(row) != last_from) from = utf8::decode(last_from = args[1].text(row));
    if (args[2].text(row) != last_to) to = utf8::decode(last_to = args[2].text(row));
    for (const char32_t letter : utf8::decode(args[0].text(row))) {
      const std::size_t place = from.find(letter);
      if (place == std::u32string::npos || place < to.size())
        utf8::append(text, place < to.size() ? to[place] : letter);
    }
  });
}

std::int32_t levenshtein(Text left, Text right) {
  const std::u32string a = utf8::decode(left);
  const std::u32string b = utf8::decode(right);
  std::vector<std::int32_t> costs(b.size() + 1);
  std::iota(costs.begin(), costs.end(), 0);
  for (const char32_t letter : a) {
    std::int32_t diagonal = costs[0]++;
    for (std::size_t at = 0; at < b.size(); ++at)
      diagonal = std::exchange(
          costs[at + 1], std::min({costs[at] + 1, costs[at + 1] + 1, diagonal + (letter == b[at] ? 0 : 1)}));
  }
  return costs.back();
}

ExprPtr bind_levenshtein(CallSite& site) {
  site.expect({String, String, Integer}, 1);
  if (site.size() == 2) return site.scalar(Integer, kernel_of(levenshtein));
  return site.scalar(Integer, kernel_of(+[](Text a, Text b, std::int32_t most) {
                       const std::int32_t distance = levenshtein(a, b);
                       return distance <= most ? distance : -1;
                     }));
}

std::string soundex(Text text) {
  // For A to Z. A 0 separates equal codes, and a 7 does not.
  const auto code_of = [](char c) {
    const auto letter = static_cast<unsigned char>((c | 0x20) - 'a');
    return letter < 26 ? "01230127022455012623017202"[letter] : '\0';
  };
  if (text.empty() || code_of(text[0]) == '\0') return std::string(text);
  std::string code(1, static_cast<char>(text[0] & ~0x20));
  char last = code_of(text[0]);
  for (const char c : text.substr(1)) {
    const char digit = code_of(c);
    if (digit == '7') continue;
    if (digit > '0' && digit != last) code += digit;
    last = digit;
  }
  code.resize(4, '0');
  return code;
}

Column mask_rows(const Arguments& args) {
  return build_texts({args.columns.first(1), args.rows, args.result_type, args.context, args.state},
                     [&](std::string& text, std::int64_t row) {
                       const Text source = args[0].text(row);
                       for (std::size_t at = 0; at < source.size(); at = utf8::next(source, at)) {
                         const Text letter = source.substr(at, utf8::next(source, at) - at);
                         const Column& mask = args[utf8::lower(letter) != letter   ? 1
                                                   : utf8::upper(letter) != letter ? 2
                                                   : is_ascii_digit(letter[0])     ? 3
                                                                                   : 4];
                         text += mask.is_valid(row) ? mask.text(row) : letter;
                       }
                     });
}

ExprPtr bind_mask(CallSite& site) {
  add_defaults(site, 1,
               {string_literal("X"), string_literal("x"), string_literal("n"), null_literal(String)});
  site.coerce(0, String);
  for (std::size_t index = 1; index < site.size(); ++index) {
    if (const auto mask = constant_text(site, index); mask && utf8::length(*mask) != 1)
      site.mismatch("INPUT_SIZE_NOT_ONE", "Length of each masking character should be 1.");
  }
  return site.scalar(String, {.kernel = mask_rows, .nulls = Nulls::Possible});
}

bool passes_luhn_check(Text text) {
  if (text.empty() || !std::ranges::all_of(text, is_ascii_digit)) return false;
  std::int64_t sum = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const int weighted = (text[at] - '0') * ((text.size() - at) % 2 == 0 ? 2 : 1);
    sum += weighted / 10 + weighted % 10;
  }
  return sum % 10 == 0;
}

}  // namespace

void add_letter_functions(FunctionRegistry& registry) {
  const Binder length = measure(true);
  registry.add({"upper", "col", "In capitals.", case_change(true)});
  registry.add({"ucase", "str", "The same as `upper`.", case_change(true)});
  registry.add({"lower", "col", "In small letters.", case_change(false)});
  registry.add({"lcase", "str", "The same as `lower`.", case_change(false)});
  registry.add({"initcap", "col", "With a capital after each space, and small letters elsewhere.",
                with_kernel({{String}, String}, capitalize_rows)});
  registry.add(
      {"length", "col", "The number of characters, or of bytes in a binary value.", length, {"len"}});
  registry.add({"char_length", "str", "The same as `length`.", length, {"character_length"}});
  registry.add({"octet_length", "col", "The number of bytes.", measure(false)});
  registry.add({"bit_length", "col", "The number of bits.", measure(false, 8)});
  registry.add({"ascii", "col", "The code point of the first character.",
                plain({{String}, Integer}, first_code_point)});
  registry.add({"char", "col", "The character whose code is the number modulo 256.",
                plain({{Long}, String}, latin_character)});
  registry.add({"chr", "n", "The same as `char`.", plain({{Long}, String}, latin_character)});
  registry.add({"translate", "srcCol, matching:lit, replace:lit",
                "Replaces characters with those at the same place in another list.",
                with_kernel({{String, String, String}, String}, translate_rows)});
  registry.add({"levenshtein", "left, right, threshold:lit=None",
                "The edit distance, or -1 past a threshold.", bind_levenshtein});
  registry.add({"soundex", "col", "The American Soundex code.", plain({{String}, String}, soundex)});
  registry.add({"mask", "col, upperChar=None, lowerChar=None, digitChar=None, otherChar=None",
                "Hides capitals, small letters and digits.", bind_mask});
  registry.add({"luhn_check", kSqlOnly, "Whether digits pass the Luhn check.",
                plain({.inputs = {String}, .result = Boolean, .nullable = true}, passes_luhn_check)});
}

}  // namespace firedrill::scalars
