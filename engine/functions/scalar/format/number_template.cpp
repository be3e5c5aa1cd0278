#include <algorithm>

#include <fmt/format.h>

#include "engine/base/text.hpp"
#include "engine/expr/build.hpp"
#include "engine/functions/cast/errors.hpp"
#include "engine/functions/scalar/families.hpp"
#include "engine/values/decimal.hpp"
#include "engine/values/number_text.hpp"

namespace firedrill::scalars {
namespace {

// The format of to_number and to_char: [MI|S] [$] [0|9|G|,]* [.|D] [0|9]* [$] [PR|MI|S].
class NumberTemplate {
 public:
  explicit NumberTemplate(Text written) : written_(to_upper(written)) {
    std::string format = written_;
    std::ranges::replace(format, 'G', ',');
    std::ranges::replace(format, 'D', '.');
    Text rest = format;
    const auto take = [&](std::initializer_list<Text> words) {
      const auto* word = std::ranges::find_if(words, [&](Text each) { return rest.starts_with(each); });
      if (word == words.end()) return Text();
      rest.remove_prefix(word->size());
      return *word;
    };
    opening_ = take({"MI", "S"});
    dollar_ = !take({"$"}).empty();
    for (Text digit; !(digit = take({"0", "9", ","})).empty();) whole_ += digit;
    point_ = !take({"."}).empty();
    while (!take({"0", "9"}).empty()) ++places_;
    closing_ = take({"PR", "MI", "S"});
    if (format.empty()) reject("EMPTY", "The number format string cannot be empty.");
    if (!format.contains('0') && !format.contains('9'))
      reject("WRONG_NUM_DIGIT", "The format string requires at least one number digit.");
    if (rest.starts_with('$') && !dollar_)
      reject("CUR_MUST_BEFORE_DIGIT", "Currency characters must appear before digits in the number format.");
    if (!rest.empty())
      reject("UNEXPECTED_TOKEN", fmt::format("Found the unexpected '{}' in the format string.", rest[0]));

    if (whole_.starts_with(',') || whole_.ends_with(',') || whole_.contains(",,"))
      reject("CONT_THOUSANDS_SEPS",
             "Thousands separators (, or G) must have digits in between them in the number format.");
    if (precision() > DataType::kMaxPrecision) not_supported("a number format of more than 38 digits");
  }

  [[nodiscard]] DataType type() const { return DataType::decimal(precision(), places_); }

  [[nodiscard]] std::optional<Int128> parse(Text text) const {
    std::string spaceless(text);
    std::erase(spaceless, ' ');
    Text rest = spaceless;
    const auto accept = [&](char c) { return rest.starts_with(c) && (rest.remove_prefix(1), true); };
    const auto accept_sign = [&](Text kind) {
      return !kind.empty() && kind != "PR" && !(kind == "S" && accept('+')) && accept('-');
    };
    const bool bracketed = closing_ == "PR" && accept('<');
    bool negative = bracketed != accept_sign(opening_);
    if (dollar_ && !accept('$')) return std::nullopt;
    std::string digits(rest.substr(0, whole_.empty() ? 0 : rest.find_first_not_of("0123456789,")));
    rest.remove_prefix(digits.size());
    if (!fits_whole_part(digits)) return std::nullopt;
    std::erase(digits, ',');
    int places = 0;
    if (point_ && accept('.')) {
      for (; !rest.empty() && is_ascii_digit(rest[0]); rest.remove_prefix(1), ++places) digits += rest[0];
    }
    negative = negative != accept_sign(closing_);
    if ((bracketed && !accept('>')) || !rest.empty() || places > places_) return std::nullopt;
    return parse_decimal(fmt::format("{}{}e-{}", negative ? "-" : "", digits, places), type());
  }

  [[nodiscard]] std::string format(Int128 value, int scale) const {
    const bool negative = value < 0;
    std::string text = dollar_ ? "$" : "";
    text += digits_of(negative ? -value : value, scale);
    // A sign or bracket stands next to the number, inside the padding.
    const auto open_with = [&](char mark) {
      text.insert(dollar_ ? 0 : std::min(text.find_first_not_of(' '), text.size()), 1, mark);
    };
    const auto sign_of = [&](Text kind) { return negative ? '-' : kind == "S" ? '+' : ' '; };
    if (!opening_.empty()) open_with(sign_of(opening_));
    if (closing_ == "PR" && negative) open_with('<');
    if (closing_ == "PR") text += negative ? ">" : "  ";
    if (closing_ == "S" || closing_ == "MI") text += sign_of(closing_);
    return text;
  }

  [[noreturn]] void reject_input(Text text) const {
    fail(ErrorClass::IllegalArgument, "INVALID_FORMAT.MISMATCH_INPUT",
         fmt::format("The format is invalid: {}. The input \"STRING\" {} does not match the format.",
                     written_, text));
  }

 private:
  [[nodiscard]] int precision() const {
    return static_cast<int>(std::ssize(whole_) - std::ranges::count(whole_, ',')) + places_;
  }

  [[noreturn]] void reject(Text why, Text detail) const {
    fail_analysis(fmt::format("INVALID_FORMAT.{}", why),
                  fmt::format("The format is invalid: {}. {}", sql_string(written_), detail));
  }

  // Commas are where the format has them, and a format that starts with 0 wants every digit.
  [[nodiscard]] bool fits_whole_part(Text digits) const {
    if (digits.size() > whole_.size() || (whole_.starts_with('0') && digits.size() != whole_.size()))
      return false;
    return std::ranges::equal(digits, Text(whole_).substr(whole_.size() - digits.size()),
                              [](char a, char b) { return (a == ',') == (b == ','); });
  }

  // A part that does not fit is all # signs.
  [[nodiscard]] std::string digits_of(Int128 size, int scale) const {
    const std::string number = decimal_text(size, scale);
    std::string whole = number.substr(0, number.find('.'));
    std::string fraction = number.substr(std::min(whole.size() + 1, number.size()));
    fraction.resize(fraction.find_last_not_of('0') + 1);
    if (whole == "0") whole.clear();
    if (std::ssize(whole) > precision() - places_ || std::ssize(fraction) > places_) {
      whole.assign(precision() - places_, '#');
      fraction.assign(places_, '#');
    }
    whole.insert(0, precision() - places_ - whole.size(), ' ');
    std::string text;
    auto digit = whole.begin();
    for (const auto& group : whole_ | std::views::split(',')) {
      if (!text.empty()) text += is_ascii_digit(text.back()) ? ',' : ' ';
      // A group that starts with 0 is padded with zeros.
      for (std::size_t left = group.size(); left > 0; --left, ++digit)
        text += *digit == ' ' && group.front() == '0' ? '0' : *digit;
    }
    if (point_ && text.ends_with(' ')) text.back() = '0';
    fraction.resize(places_, '0');
    return point_ ? text + (places_ > 0 ? "." : " ") + fraction : text;
  }

  std::string written_;
  Text opening_;
  Text closing_;
  std::string whole_;  // 0, 9 and commas.
  int places_ = 0;
  bool dollar_ = false;
  bool point_ = false;
};

ExprPtr bind_to_number(CallSite& site) {
  site.expect({String, String});
  const std::optional<std::string> written = constant_text(site, 1);
  if (!written) return site.defined_as(null_literal(Decimal));
  const NumberTemplate format(*written);
  const bool strict = site.name == "to_number";
  const auto parse = [format, strict](Text text, Text) {
    const std::optional<Int128> value = format.parse(text);
    if (!value && strict) format.reject_input(text);
    return value;
  };
  return site.scalar(
      format.type(),
      {.kernel = row_kernel<Text, Text>(parse), .nulls = nullable_if(!strict), .can_fail = strict});
}

ExprPtr bind_binary_to_char(CallSite& site) {
  const std::string format = to_lower(constant_text(site, 1).value_or("null"));
  if (format == "base64" || format == "hex") return call_at(site, format, {site[0]});
  if (format == "utf-8") return call_at(site, "decode", site.arguments);
  fail_parameter(
      ErrorClass::Analysis, "BINARY_FORMAT", "format", site.name,
      fmt::format("expects one of binary formats 'base64', 'hex', 'utf-8', but got '{}'.", format));
}

ExprPtr bind_to_char(CallSite& site) {
  site.expect_count(2);
  if (site.type(0).is_datetime()) return call_at(site, "date_format", site.arguments);
  if (site.type(0).is(Binary)) return bind_binary_to_char(site);
  site.name = "to_char";
  site.coerce(0, Decimal);
  const std::optional<std::string> written = constant_text(site, 1);
  if (!written) return site.defined_as(null_literal(String));
  return site.scalar(
      String, row_kernel<Int128, Text>([format = NumberTemplate(*written), scale = site.type(0).scale()](
                                           Int128 value, Text) { return format.format(value, scale); }));
}

}  // namespace

void add_number_templates(FunctionRegistry& registry) {
  registry.add(
      {"to_number", "col, format", "Reads a decimal in a format such as $9,999.99.", bind_to_number});
  registry.add({"try_to_number", "col, format", "Like `to_number`, but NULL for bad text.", bind_to_number});
  registry.add({"to_char",
                "col, format",
                "Writes a number, a time or bytes in a format.",
                bind_to_char,
                {"to_varchar"}});
}

}  // namespace firedrill::scalars
