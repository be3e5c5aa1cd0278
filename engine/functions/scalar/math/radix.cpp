#include <array>
#include <charconv>

#include <fmt/format.h>

#include "engine/base/text.hpp"
#include "engine/functions/cast/errors.hpp"
#include "engine/functions/scalar/families.hpp"

namespace firedrill::scalars {
namespace {

std::optional<std::int64_t> factorial(std::int32_t n) {
  if (n < 0 || n > 20) return std::nullopt;
  return n == 0 ? 1 : n * *factorial(n - 1);
}

// The number is unsigned and 64 bits wide, unless the target base is negative. It ends at the first
// character that is not a digit.
std::optional<std::string> convert_base(Text text, int from, int to, bool ansi) {
  text = trim(text);
  if (from < 2 || from > 36 || to < -36 || to > 36 || std::abs(to) < 2 || text.empty()) return std::nullopt;
  bool negative = text.starts_with('-');
  std::uint64_t value = 0;
  if (std::from_chars(text.data() + (negative ? 1 : 0), text.data() + text.size(), value, from).ec ==
      std::errc::result_out_of_range) {
    if (ansi) fail_overflow("Overflow in function conv()");
    value = UINT64_MAX;
  }
  const bool top_bit = value > INT64_MAX;
  if (to > 0 && negative) value = top_bit ? UINT64_MAX : -value;
  if (to < 0 && top_bit) {
    value = -value;
    negative = true;
  }
  std::array<char, 64> digits{};
  const char* const last =
      std::to_chars(digits.data(), digits.data() + digits.size(), value, std::abs(to)).ptr;
  return (negative && to < 0 ? "-" : "") + to_upper({digits.data(), last});
}

ExprPtr bind_conv(CallSite& site) {
  const bool ansi = site.conf.ansi();
  return bind_signature(
      site, {.inputs = {String, Integer, Integer}, .result = String, .nullable = true, .can_fail = ansi},
      row_kernel<Text, int, int>(
          [ansi](Text text, int from, int to) { return convert_base(text, from, to, ansi); }));
}

}  // namespace

void add_radix_functions(FunctionRegistry& registry) {
  registry.add(
      {"factorial", "col", "The factorial of 0 to 20, else NULL.", plain({{Integer}, Long}, factorial)});
  registry.add(
      {"conv", "col, fromBase:lit, toBase:lit", "Rewrites a number from one base in another.", bind_conv});
  registry.add({"bin", "col", "A long in binary digits.",
                plain(
                    {{Long}, String}, +[](std::int64_t value) {
                      return fmt::format("{:b}", static_cast<std::uint64_t>(value));
                    })});
}

}  // namespace firedrill::scalars
