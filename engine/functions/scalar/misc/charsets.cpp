#include <algorithm>

#include <fmt/format.h>

#include "engine/base/text.hpp"
#include "engine/expr/build.hpp"
#include "engine/functions/scalar/families.hpp"
#include "engine/values/utf8.hpp"

namespace firedrill::scalars {
namespace {

struct Charset {
  Text name;
  std::size_t unit;  // Bytes; 0 for UTF-8.
  char32_t most = 0x10FFFF;
  bool little_endian = false;
};
constexpr Charset kCharsets[] = {{"utf-8", 0},    {"us-ascii", 1, 0x7F},           {"iso-8859-1", 1, 0xFF}, {"utf-16", 2},
                                 {"utf-16be", 2}, {"utf-16le", 2, 0x10FFFF, true}, {"utf-32", 4}};

const Charset& find_charset(Text name, Text function) {
  const auto* found = std::ranges::find_if(kCharsets, [&](const Charset& each) { return equals_ignoring_case(each.name, name); });
  if (found != std::end(kCharsets)) return *found;
  fail_parameter(ErrorClass::IllegalArgument, "CHARSET", "charset", function,
                 fmt::format("expects one of the iso-8859-1, us-ascii, utf-16, utf-16be, utf-16le, utf-32, utf-8, but got {}.", name));
}

[[noreturn]] void fail_coding(Text function, Text charset) {
  fail(ErrorClass::Runtime, "MALFORMED_CHARACTER_CODING", fmt::format("Invalid value found when performing `{}` with {}", function, charset));
}

std::string encode_text(Text text, Text name) {
  const Charset& charset = find_charset(name, "encode");
  if (charset.unit == 0) return utf8::encode(utf8::decode(text));
  std::string bytes;
  const auto append = [&](char32_t unit) {
    for (std::size_t at = 0; at < charset.unit; ++at) bytes += static_cast<char>(unit >> (8 * (charset.little_endian ? at : charset.unit - 1 - at)));
  };
  if (charset.name == "utf-16" && !text.empty()) append(0xFEFF);
  for (const char32_t letter : utf8::decode(text)) {
    if (letter > charset.most) fail_coding("encode", name);
    const bool pair = charset.unit == 2 && letter > 0xFFFF;
    if (pair) append(0xD800 + ((letter - 0x10000) >> 10U));
    append(pair ? 0xDC00 + (letter & 0x3FFU) : letter);
  }
  return bytes;
}

std::string decode_bytes(Text bytes, Text name) {
  Charset charset = find_charset(name, "decode");
  if (charset.unit == 0 ? !utf8::is_valid(bytes) : bytes.size() % charset.unit != 0) fail_coding("decode", name);
  if (charset.unit == 0) return std::string(bytes);
  if (charset.name == "utf-16" && (bytes.starts_with("\xFE\xFF") || bytes.starts_with("\xFF\xFE"))) {
    charset.little_endian = bytes[0] == '\xFF';
    bytes.remove_prefix(2);
  }
  const auto take_unit = [&] {
    char32_t unit = 0;
    for (std::size_t at = 0; at < charset.unit; ++at) unit = unit << 8U | static_cast<unsigned char>(bytes[charset.little_endian ? charset.unit - 1 - at : at]);
    bytes.remove_prefix(charset.unit);
    return unit;
  };
  std::string text;
  while (!bytes.empty()) {
    char32_t letter = take_unit();
    if (charset.unit == 2 && letter >> 10U == 0x36 && !bytes.empty()) {
      const char32_t low = take_unit();
      if (low >> 10U == 0x37) letter = 0x10000 + ((letter & 0x3FFU) << 10U) + (low & 0x3FFU);
    }
    if (letter > charset.most || letter >> 11U == 0x1B) fail_coding("decode", name);
    utf8::append(text, letter);
  }
  return text;
}

// With more than two arguments it is Oracle's: a value, pairs of search and result, and a default.
ExprPtr bind_decode(CallSite& site) {
  if (site.size() <= 2) return plain({.inputs = {Binary, String}, .result = String, .nullable = true, .can_fail = true}, decode_bytes)(site);
  Exprs branches(site.arguments.begin() + 1, site.arguments.end());
  for (std::size_t at = 0; at + 1 < branches.size(); at += 2) branches[at] = call_at(site, "<=>", {site[0], branches[at]});
  if (branches.size() % 2 == 0) branches.push_back(null_literal(String));
  return site.defined_as(call_at(site, "when", std::move(branches)));
}

}  // namespace

void add_charsets(FunctionRegistry& registry) {
  registry.add({"encode", "col, charset:lit", "A string's bytes in a character set.",
                plain({.inputs = {String, String}, .result = Binary, .nullable = true, .can_fail = true}, encode_text)});
  registry.add({"decode", "col, charset:lit", "Text from bytes in a character set; with more arguments, a lookup.", bind_decode});
}

}  // namespace firedrill::scalars
