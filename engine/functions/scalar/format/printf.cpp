#include <cmath>

#include <fmt/format.h>

#include "engine/base/text.hpp"
#include "engine/functions/cast/converter.hpp"
#include "engine/functions/scalar/families.hpp"
#include "engine/functions/scalar/format/digit_groups.hpp"
#include "engine/functions/scalar/prepared.hpp"
#include "engine/values/decimal.hpp"
#include "engine/values/number_text.hpp"
#include "engine/values/utf8.hpp"

// java.util.Formatter, over values as Spark holds them: a date is an int, and a decimal is no number at all.
namespace firedrill::scalars {
namespace {

// Literal text, then %[argument$][flags][width][.precision]conversion.
struct FormatPiece {
  std::string text;
  std::size_t argument = 0;
  std::string flags;
  int width = 0;
  std::optional<int> precision;
  char conversion = 0;  // 0 at the end of the format.
};

[[noreturn]] void fail_format(const std::string& problem) { fail(ErrorClass::IllegalArgument, "", problem); }

Text take_run(Text& rest, Text among) {
  const Text run = rest.substr(0, rest.find_first_not_of(among));
  rest.remove_prefix(run.size());
  return run;
}

int take_count(Text& rest) {
  const Text digits = take_run(rest, "0123456789");
  if (digits.size() > 6) not_supported("a width or precision of a million or more in format_string");
  return static_cast<int>(parse_integer(digits).value_or(0));
}

std::vector<FormatPiece> parse_printf(Text rest) {
  std::vector<FormatPiece> pieces(1);
  std::size_t ordinary = 0;
  for (std::size_t percent = 0; (percent = rest.find('%')) != Text::npos; rest.remove_prefix(1)) {
    FormatPiece& piece = pieces.back();
    piece.text += rest.substr(0, percent);
    rest.remove_prefix(percent + 1);
    if (rest.starts_with("0$"))
      fail_parameter(ErrorClass::Analysis, "ZERO_INDEX", "strfmt", "format_string",
                     "expects %1$, %2$ and so on, but got %0$.");
    if (Text ahead = rest; take_count(ahead) > 0 && ahead.starts_with('$')) {
      piece.argument = take_count(rest);
      rest.remove_prefix(1);
    }
    piece.flags = take_run(rest, "-#+ 0,(<");
    piece.width = take_count(rest);
    if (!take_run(rest, ".").empty()) piece.precision = take_count(rest);
    const char conversion = rest.empty() ? '%' : rest[0];
    if (Text("aAhHtT").contains(conversion)) not_supported(fmt::format("%{} in format_string", conversion));
    if (rest.empty() || !Text("%nsSbBcCdoxXeEfgG").contains(conversion))
      fail_format(fmt::format("Conversion = '{}'", conversion));
    if (conversion == '%' || conversion == 'n') {
      piece = {.text = piece.text + (conversion == 'n' ? '\n' : '%')};
      continue;
    }
    piece.conversion = conversion;
    if (piece.flags.contains('<') && pieces.size() > 1) piece.argument = pieces[pieces.size() - 2].argument;
    if (piece.argument == 0) piece.argument = ++ordinary;
    pieces.emplace_back();
  }
  pieces.back().text += rest;
  return pieces;
}

std::string with_sign(const FormatPiece& piece, bool negative, std::string digits, bool zeros = true) {
  const bool brackets = negative && piece.flags.contains('(');
  const Text sign = brackets                    ? "("
                    : negative                  ? "-"
                    : piece.flags.contains('+') ? "+"
                    : piece.flags.contains(' ') ? " "
                                                : "";
  if (brackets) digits += ')';
  const std::int64_t missing =
      zeros && piece.flags.contains('0') ? piece.width - std::ssize(sign) - std::ssize(digits) : 0;
  return std::string(sign).append(std::max<std::int64_t>(missing, 0), '0') + digits;
}

std::string format_whole(const FormatPiece& piece, std::int64_t value, int bytes) {
  if (piece.conversion == 'd') {
    const std::string digits = fmt::to_string(value < 0 ? -Int128{value} : value);
    return with_sign(piece, value < 0, piece.flags.contains(',') ? with_digit_groups(digits) : digits);
  }
  const std::uint64_t bits = static_cast<std::uint64_t>(value) & (UINT64_MAX >> (64 - 8 * bytes));
  const Text prefix = !piece.flags.contains('#') ? "" : piece.conversion == 'o' ? "0" : "0x";
  const std::int64_t width =
      piece.flags.contains('0') ? std::max<std::int64_t>(piece.width - std::ssize(prefix), 0) : 0;
  return piece.conversion == 'o' ? fmt::format("{}{:0{}o}", prefix, bits, width)
                                 : fmt::format("{}{:0{}x}", prefix, bits, width);
}

// Java rounds the shortest digits half up.
std::string format_real(const FormatPiece& piece, double value) {
  if (std::isnan(value)) return "NaN";
  if (std::isinf(value)) return with_sign(piece, value < 0, "Infinity", false);
  BigDecimal number = BigDecimal::shortest(std::abs(value));
  int places = piece.precision.value_or(6);
  if (piece.conversion != 'f') {
    const bool general = (piece.conversion | 0x20) == 'g';
    const int significant = general ? std::max(places, 1) : places + 1;
    number = number.rounded(significant - number.whole_digits(), Rounding::HalfUp);
    const std::int64_t exponent = value == 0 ? 0 : number.whole_digits() - 1;
    if (!general || exponent < -4 || exponent >= significant) {
      number.scale += exponent;
      return with_sign(
          piece, std::signbit(value),
          fmt::format("{}e{:+03}", number.rounded(significant - 1, Rounding::Down).text(), exponent));
    }
    places = significant - 1 - static_cast<int>(exponent);
  }
  const std::string digits = number.rounded(places, Rounding::HalfUp).text();
  return with_sign(piece, std::signbit(value),
                   piece.flags.contains(',') ? with_digit_groups(digits) : digits);
}

std::string format_value(const FormatPiece& piece, const Column& values, std::int64_t row) {
  const DataType& type = values.type();
  const char conversion = static_cast<char>(piece.conversion | 0x20);
  const bool whole = type.is_integral() || type.is_datetime() || type.is_ansi_interval();
  if (conversion == 'b')
    return values.is_valid(row) && (!type.is(Boolean) || values.at<bool>(row)) ? "true" : "false";
  if (values.is_null(row)) return "null";
  if (conversion == 's') {
    if (type.is(String)) return std::string(values.text(row));
    return whole ? fmt::to_string(values.integer(row))
                 : std::string(to_text(values.slice(row, 1), TextStyle::LegacyCast, {}).text(0));
  }
  if (whole && conversion == 'c')
    return utf8::encode(std::u32string(1, static_cast<char32_t>(values.integer(row))));
  if (whole && Text("dox").contains(conversion))
    return format_whole(piece, values.integer(row), type.fixed_width());
  if (type.is_floating() && Text("efg").contains(conversion))
    return format_real(piece, type.is(Float) ? values.at<float>(row) : values.at<double>(row));
  fail_format(fmt::format("{} != {}", conversion, type.simple_name()));
}

void append_piece(std::string& out, const FormatPiece& piece, const Arguments& args, std::int64_t row) {
  out += piece.text;
  if (piece.conversion == 0) return;
  if (piece.argument >= args.size()) fail_format(fmt::format("Format specifier '%{}'", piece.conversion));
  std::string text = format_value(piece, args[piece.argument], row);
  if (piece.precision && (Text("sSbB").contains(piece.conversion) || args[piece.argument].is_null(row)))
    text.resize(utf8::offset(text, *piece.precision));
  if (piece.conversion < 'a') text = utf8::upper(text);
  const std::int64_t missing = std::max<std::int64_t>(piece.width - utf8::length(text), 0);
  piece.flags.contains('-') ? out.append(text).append(missing, ' ') : out.append(missing, ' ').append(text);
}

ExprPtr bind_format_string(CallSite& site) {
  site.expect_count(1, CallSite::kAny);
  site.coerce(0, String);
  const auto kernel = [formats =
                           Prepared<std::vector<FormatPiece>>(site, 0, parse_printf)](const Arguments& args) {
    return build_texts({args.columns.first(1), args.rows, args.result_type, args.context, args.state},
                       [&](std::string& text, std::int64_t row) {
                         for (const FormatPiece& piece : formats.at(args, row))
                           append_piece(text, piece, args, row);
                       });
  };
  return site.scalar(String, {.kernel = kernel,
                              .nulls = site[0]->nullable ? Nulls::WhenAnyIs : Nulls::Never,
                              .can_fail = true,
                              .one_to_one = true});
}

}  // namespace

void add_printf_functions(FunctionRegistry& registry) {
  registry.add({"format_string", "format:lit, *cols", "Fills in a Java printf format.", bind_format_string});
  registry.add({"printf", "format, *cols", "The same as `format_string`.", bind_format_string});
}

}  // namespace firedrill::scalars
