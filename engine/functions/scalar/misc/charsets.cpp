#include <fmt/format.h>

#include "engine/expr/build.hpp"
#include "engine/functions/scalar/families.hpp"
#include "engine/values/charset.hpp"

namespace firedrill::scalars {
namespace {

[[noreturn]] void fail_coding(Text function, Text charset) {
  fail(ErrorClass::Runtime, "MALFORMED_CHARACTER_CODING",
       fmt::format("Invalid value found when performing `{}` with {}", function, charset));
}

// A character that the charset lacks does not survive the way back.
std::string encode_strictly(Text text, Text name) {
  const Charset charset = find_charset(name, "encode");
  const std::string valid = decode_text(text, Charset::Utf8);
  std::string bytes = encode_text(valid, charset);
  if (extends_ascii(charset) && decode_text(bytes, charset) != valid) fail_coding("encode", name);
  return bytes;
}

// Malformed bytes show as a U+FFFD that the bytes do not hold.
std::string decode_strictly(Text bytes, Text name) {
  const Charset charset = find_charset(name, "decode");
  std::string text = decode_text(bytes, charset);
  if (text.contains("\uFFFD") && !encode_text(text, charset).ends_with(bytes)) fail_coding("decode", name);
  return text;
}

// With more than two arguments it is Oracle's: a value, pairs of search and result, and a default.
ExprPtr bind_decode(CallSite& site) {
  if (site.size() <= 2)
    return plain({.inputs = {Binary, String}, .result = String, .nullable = true, .can_fail = true},
                 decode_strictly)(site);
  Exprs branches(site.arguments.begin() + 1, site.arguments.end());
  for (std::size_t at = 0; at + 1 < branches.size(); at += 2)
    branches[at] = call_at(site, "<=>", {site[0], branches[at]});
  if (branches.size() % 2 == 0) branches.push_back(null_literal(String));
  return site.defined_as(call_at(site, "when", std::move(branches)));
}

}  // namespace

void add_charsets(FunctionRegistry& registry) {
  registry.add({"encode", "col, charset:lit", "A string's bytes in a character set.",
                plain({.inputs = {String, String}, .result = Binary, .nullable = true, .can_fail = true},
                      encode_strictly)});
  registry.add({"decode", "col, charset:lit",
                "Text from bytes in a character set; with more arguments, a lookup.", bind_decode});
}

}  // namespace firedrill::scalars
