#include <algorithm>

#include <fmt/format.h>

#include "engine/functions/scalar/families.hpp"
#include "engine/values/hex.hpp"
#include "engine/values/regex.hpp"
#include "engine/values/utf8.hpp"

namespace firedrill::scalars {
namespace {

using MaybeText = std::optional<Text>;

std::string encode_for_url(Text text) {
  std::string result;
  for (const char c : text) {
    const bool plain_character =
        (c >= '0' && c <= '9') || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || Text(".-*_").contains(c);
    result += plain_character ? std::string(1, c) : c == ' ' ? "+" : "%" + to_hex({&c, 1});
  }
  return result;
}

std::string decode_from_url(Text text) {
  std::string result;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] != '%') {
      result += text[at] == '+' ? ' ' : text[at];
      continue;
    }
    const std::optional<std::string> byte =
        at + 2 < text.size() ? from_hex(text.substr(at + 1, 2)) : std::nullopt;
    if (!byte) {
      fail(ErrorClass::IllegalArgument, "CANNOT_DECODE_URL",
           fmt::format("The provided URL cannot be decoded: {}. Please ensure that the URL is properly "
                       "formatted and try again.",
                       text));
    }
    result += *byte;
    at += 2;
  }
  return utf8::is_valid(result) ? result : utf8::encode(utf8::decode(result));
}

// Splits a URL as java.net.URI does.
class UrlParser {
 public:
  [[nodiscard]] bool parse(Text url) { return !illegal_.occurs_in(url) && parts_.occurs_in(url); }

  MaybeText part(Text name) {
    const bool opaque = has(kScheme) && !has(kAuthority) && !parts_.group(kPath).starts_with('/');
    if (name == "PROTOCOL") return group(kScheme);
    if (name == "REF") return group(kFragment);
    if (opaque) return std::nullopt;
    if (name == "PATH" || name == "FILE") return parts_.group(name == "PATH" ? kPath : kFile);
    if (name == "QUERY") return group(kQuery);
    if (parts_.group(kAuthority).empty()) return std::nullopt;
    if (name == "AUTHORITY") return group(kAuthority);
    if ((name != "HOST" && name != "USERINFO") || !server_.occurs_in(parts_.group(kAuthority)))
      return std::nullopt;
    const Text found = server_.group(name == "HOST" ? 2 : 1);
    return found.empty() ? std::nullopt : MaybeText(found);
  }

 private:
  static constexpr int kScheme = 1;
  static constexpr int kAuthority = 2;
  static constexpr int kFile = 3;
  static constexpr int kPath = 4;
  static constexpr int kQuery = 5;
  static constexpr int kFragment = 6;

  [[nodiscard]] bool has(int index) const { return parts_.group(index).data() != nullptr; }
  [[nodiscard]] MaybeText group(int index) const {
    return has(index) ? MaybeText(parts_.group(index)) : std::nullopt;
  }

  Matcher illegal_{
      Regex(R"re([\x00-\x20\x7F"<>\\^`{|}]|%(?!\p{XDigit}{2})|^(?![A-Za-z][-+.A-Za-z0-9]*:.)[^/?#]*:)re")};
  Matcher parts_{Regex(R"re(^(?:([^:/?#]+):)?(?://([^/?#]*))?(([^?#\[\]]*)(?:\?([^#]*))?)(?:#([^#]*))?$)re")};
  Matcher server_{Regex(R"re(^(?:([^@]*)@)?(\[[0-9A-Fa-f:.]+\]|[A-Za-z0-9][-A-Za-z0-9.]*)(?::\d*)?$)re")};
};

MaybeText query_value(Text query, Text key) {
  for (const auto& range : query | std::views::split('&')) {
    const Text pair(range);
    if (pair.starts_with(key) && pair.substr(key.size()).starts_with('=')) return pair.substr(key.size() + 1);
  }
  return std::nullopt;
}

ExprPtr bind_parse_url(CallSite& site) {
  site.expect({String, String, String}, 1);
  const bool strict = site.conf.ansi() && site.name == "parse_url";
  const auto kernel = [strict](const Arguments& args) {
    UrlParser parser;
    return build_rows(args, [&](ColumnBuilder& out, std::int64_t row) {
      if (args.size() == 3 && args[1].text(row) != "QUERY") return out.append_null();
      if (!parser.parse(args[0].text(row))) {
        if (!strict) return out.append_null();
        fail(ErrorClass::IllegalArgument, "INVALID_URL",
             fmt::format("The url is invalid: {}. Use `try_parse_url` to tolerate invalid URL and return "
                         "NULL instead.",
                         args[0].text(row)));
      }
      const MaybeText part = parser.part(args[1].text(row));
      out.append(part && args.size() == 3 ? query_value(*part, args[2].text(row)) : part);
    });
  };
  return site.scalar(String, {.kernel = kernel, .nulls = Nulls::PropagateOrProduce, .can_fail = strict});
}

}  // namespace

void add_url_functions(FunctionRegistry& registry) {
  const Signature checked{.inputs = {String}, .result = String, .nullable = true, .can_fail = true};
  registry.add({"url_encode", "str", "Text as a form field in a URL.",
                plain({.inputs = {String}, .result = String, .nullable = true}, encode_for_url)});
  registry.add({"url_decode", "str", "The text that a form field in a URL stands for.",
                plain(checked, decode_from_url)});
  registry.add({"try_url_decode", "str", "Like `url_decode`, but NULL for bad text.",
                try_form(plain(checked, decode_from_url))});
  registry.add({"parse_url", "url, partToExtract, key=None",
                "A part of a URL, such as HOST, PATH or a key of the QUERY.", bind_parse_url});
  registry.add({"try_parse_url", "url, partToExtract, key=None", "Like `parse_url`, but NULL for a bad URL.",
                bind_parse_url});
}

}  // namespace firedrill::scalars
