#include <arrow/util/base64.h>
#include <fmt/format.h>

#include "engine/base/text.hpp"
#include "engine/expr/build.hpp"
#include "engine/functions/cast/errors.hpp"
#include "engine/functions/scalar/families.hpp"
#include "engine/values/hex.hpp"
#include "engine/values/utf8.hpp"

namespace firedrill::scalars {
namespace {

constexpr Text kBase64Digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

// In MIME's form, with lines of 76 digits.
std::string to_base64(Text bytes) {
  constexpr std::size_t kBytesInLine = 57;
  std::string text;
  for (std::size_t at = 0; at < bytes.size(); at += kBytesInLine)
    text.append(at > 0 ? "\r\n" : "").append(arrow::util::base64_encode(bytes.substr(at, kBytesInLine)));
  return text;
}

// Skips what is not a digit, as MIME does.
std::string from_base64(Text text) {
  std::string bytes;
  unsigned bits = 0;
  int pending = 0;
  for (const char c : text.substr(0, text.find('='))) {
    const std::size_t digit = kBase64Digits.find(c);
    if (digit == Text::npos) continue;
    bits = bits << 6U | digit;
    pending += 6;
    if (pending >= 8) bytes += static_cast<char>(bits >> (pending -= 8));
  }
  if (pending == 6) fail(ErrorClass::IllegalArgument, "", "Last unit does not have enough valid bits");
  if (text.find_first_of(kBase64Digits, text.find('=')) != Text::npos)
    fail(ErrorClass::IllegalArgument, "", "Input byte array has incorrect ending byte");
  return bytes;
}

bool is_base64(Text text) {
  std::string digits(text);
  std::erase_if(digits, [](char c) { return Text(" \t\r\n").contains(c); });
  const std::size_t end = std::min(digits.find_first_not_of(kBase64Digits), digits.size());
  const Text padding = Text(digits).substr(end);
  return end % 4 != 1 && (padding.empty() || (end % 4 > 1 && padding == Text("==").substr(end % 4 - 2)));
}

ExprPtr bind_hex(CallSite& site) {
  site.expect_count(1);
  site.coerce(0, {Long, Binary, String});
  const Kernel kernel = site.type(0).is(Long) ? kernel_of(+[](std::int64_t value) {
    return fmt::format("{:X}", static_cast<std::uint64_t>(value));
  })
                                              : kernel_of(+[](Text bytes) { return to_hex(bytes); });
  return site.scalar(String, {.kernel = kernel, .one_to_one = true});
}

std::string text_to_binary(Text text, Text format) {
  if (equals_ignoring_case(format, "utf-8") || equals_ignoring_case(format, "utf8")) return std::string(text);
  if (equals_ignoring_case(format, "base64") && is_base64(text)) return from_base64(text);
  if (std::optional<std::string> bytes = equals_ignoring_case(format, "hex") ? from_hex(text) : std::nullopt)
    return *bytes;
  fail(ErrorClass::IllegalArgument, "CONVERSION_INVALID_INPUT",
       fmt::format("The value {} ({}) cannot be converted to \"BINARY\" because it is malformed. Correct the "
                   "value as per the "
                   "syntax, or change its format. Use `try_to_binary` to tolerate malformed input and return "
                   "NULL instead.",
                   sql_string(text), sql_string(to_upper(format))));
}

ExprPtr bind_to_binary(CallSite& site) {
  const std::size_t written = site.size();
  const std::string format = written == 2 ? to_lower(constant_text(site, 1).value_or("hex")) : "hex";
  if (site.name == "to_binary" && format != "hex" && format != "base64" && format != "utf-8" &&
      format != "utf8")
    site.mismatch(
        "INVALID_ARG_VALUE",
        fmt::format("The fmt value must be 'hex', 'utf-8', 'utf8', or 'base64', but got '{}'.", format));
  site.display = [written, show = shown_as(site.name)](std::span<const std::string> text) {
    return show(text.first(written));
  };
  return plain({.inputs = {String, String},
                .result = Binary,
                .defaults = {"hex"},
                .nullable = format != "base64",
                .can_fail = true},
               text_to_binary)(site);
}

Text valid_utf8(Text text) {
  if (utf8::is_valid(text)) return text;
  std::string shown;
  for (const char c : text) shown += c >= 0 ? std::string(1, c) : "\\x" + to_hex({&c, 1});
  fail(ErrorClass::IllegalArgument, "INVALID_UTF8_STRING",
       fmt::format("Invalid UTF8 byte sequence found in string: {}.", shown));
}

}  // namespace

void add_encodings(FunctionRegistry& registry) {
  const Signature checked{.inputs = {String}, .result = String, .nullable = true, .can_fail = true};
  registry.add({"base64", "col", "Bytes in Base64.",
                plain({.inputs = {Binary}, .result = String, .one_to_one = true}, to_base64)});
  registry.add({"unbase64", "col", "The bytes that Base64 text stands for.",
                plain({.inputs = {String}, .result = Binary, .can_fail = true}, from_base64)});
  registry.add({"hex", "col", "A long, a string or bytes in hex.", bind_hex});
  registry.add(
      {"unhex", "col", "The bytes that hex digits stand for, or NULL.", plain({{String}, Binary}, from_hex)});
  registry.add({"to_binary", "col, format=None", "Bytes from text in hex, base64 or utf-8.", bind_to_binary});
  registry.add({"try_to_binary", "col, format=None", "Like `to_binary`, but NULL for bad text.",
                try_form(bind_to_binary)});
  registry.add({"is_valid_utf8", "str", "Whether a string is valid UTF-8.",
                plain({.inputs = {String}, .result = Boolean, .nullable = true}, utf8::is_valid)});
  registry.add({"make_valid_utf8", "str", "Replaces each bad sequence with U+FFFD.",
                plain(checked, +[](Text text) { return utf8::encode(utf8::decode(text)); })});
  registry.add({"validate_utf8", "str", "The string, or an error if it is not valid UTF-8.",
                plain(checked, valid_utf8)});
  registry.add({"try_validate_utf8", "str", "The string, or NULL if it is not valid UTF-8.",
                try_form(plain(checked, valid_utf8))});
}

}  // namespace firedrill::scalars
