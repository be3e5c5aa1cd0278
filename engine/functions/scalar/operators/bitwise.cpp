#include <bit>

#include <fmt/format.h>

#include "engine/functions/cast/convert_rows.hpp"
#include "engine/functions/cast/converter.hpp"
#include "engine/functions/scalar/families.hpp"
#include "engine/functions/scalar/operators/operands.hpp"

namespace firedrill::scalars {
namespace {

// Works on longs, and keeps as many bytes as the result type has.
template <class Operation>
Kernel over_longs(Operation operation) {
  return [operation](const Arguments& args) {
    const Column a = as_longs(args[0]);
    const Column b = as_longs(args.columns.back());
    const int bits = 8 * args[0].type().fixed_width();
    const Column result = generate_column<std::int64_t>(Long, args.rows, [&](std::int64_t row) {
      return static_cast<std::int64_t>(operation(a.at<std::int64_t>(row), b.at<std::int64_t>(row), bits));
    });
    return narrow_longs(result, args.result_type).with_nulls_of(a).with_nulls_of(b);
  };
}

constexpr std::uint64_t low_bits(std::int64_t value, int bits) {
  return static_cast<std::uint64_t>(value) & (~std::uint64_t{0} >> (64 - bits));
}

void require_integer(CallSite& site) {
  if (site.type(0).is(Null)) cast_argument(site, 0, Integer);
  if (!site.type(0).is_integral()) site.wrong_type(0, "INTEGRAL");
}

Binder bitwise_operator(Kernel kernel) {
  return [kernel = std::move(kernel)](CallSite& site) {
    site.expect_count(2);
    site.display = infix(site.name);
    if (site.type(0).is(Null) && site.type(1).is(Null)) cast_operands(site, Integer);
    if (site.conf.ansi() && site.type(0).is(String) != site.type(1).is(String)) site.unify();
    const DataType type = unify_operands(site);
    if (!type.is_integral()) reject_operand_type(site, R"("INTEGRAL")");
    return site.scalar(type, kernel);
  };
}

Binder shift(Kernel kernel) {
  return [kernel = std::move(kernel)](CallSite& site) {
    site.expect_count(2);
    if (!site.name.starts_with("shift")) site.display = infix(site.name);
    site.coerce(0, {Integer, Long});
    site.coerce(1, Integer);
    return site.scalar(site.type(0), kernel);
  };
}

ExprPtr bind_bitwise_not(CallSite& site) {
  site.expect_count(1);
  site.display = [](std::span<const std::string> text) { return "~" + text[0]; };
  require_integer(site);
  return site.scalar(site.type(0), over_longs([](std::int64_t a, std::int64_t, int) { return ~a; }));
}

ExprPtr bind_bit_count(CallSite& site) {
  site.expect_count(1);
  if (!site.type(0).is(Boolean)) require_integer(site);
  return site.scalar(
      Integer, over_longs([](std::int64_t a, std::int64_t, int) { return std::popcount(low_bits(a, 64)); }));
}

Column get_bits(const Arguments& args) {
  const int bits = 8 * args[0].type().fixed_width();
  return build_rows(args, [&](ColumnBuilder& out, std::int64_t row) {
    const auto position = args[1].at<std::int32_t>(row);
    if (position < 0 || position >= bits) {
      fail_parameter(ErrorClass::IllegalArgument, "BIT_POSITION_RANGE", "pos", "bit_get",
                     fmt::format("expects an integer value in [0, {}), but got {}.", bits, position));
    }
    out.append(static_cast<std::int8_t>((args[0].integer(row) >> position) & 1));
  });
}

ExprPtr bind_bit_get(CallSite& site) {
  site.expect_count(2);
  require_integer(site);
  site.coerce(1, Integer);
  return site.scalar(Byte, {.kernel = get_bits, .can_fail = true});
}

// A bitmap of 4 KiB holds one bucket of numbers. Positive ones count from 1.
constexpr std::int64_t kBitmapBits = 32'768;
std::int64_t bitmap_bucket(std::int64_t value) {
  return value > 0 ? 1 + (value - 1) / kBitmapBits : value / kBitmapBits;
}
std::int64_t bitmap_position(std::int64_t value) { return (value > 0 ? value - 1 : -value) % kBitmapBits; }

std::int64_t bitmap_count(Text bitmap) {
  std::int64_t count = 0;
  for (const char byte : bitmap) count += std::popcount(static_cast<unsigned char>(byte));
  return count;
}

}  // namespace

void add_bitwise(FunctionRegistry& registry) {
  using Word = std::int64_t;
  const Binder left = shift(over_longs([](Word a, Word by, int bits) { return a << (by & (bits - 1)); }));
  const Binder right = shift(over_longs([](Word a, Word by, int bits) { return a >> (by & (bits - 1)); }));
  const Binder logical =
      shift(over_longs([](Word a, Word by, int bits) { return low_bits(a, bits) >> (by & (bits - 1)); }));
  registry.add({"&", kSqlOnly, "Bitwise and.",
                bitwise_operator(over_longs([](Word a, Word b, int) { return a & b; }))});
  registry.add({"|", kSqlOnly, "Bitwise or.",
                bitwise_operator(over_longs([](Word a, Word b, int) { return a | b; }))});
  registry.add({"^", kSqlOnly, "Bitwise exclusive or.",
                bitwise_operator(over_longs([](Word a, Word b, int) { return a ^ b; }))});
  registry.add({"bitwise_not", "col", "Flips every bit.", bind_bitwise_not, {"~"}, {"bitwiseNOT"}});
  registry.add({"shiftleft", "col, numBits:lit", "Shifts bits to the left.", left, {"<<"}, {"shiftLeft"}});
  registry.add({"shiftright",
                "col, numBits:lit",
                "Shifts bits to the right, keeping the sign.",
                right,
                {">>"},
                {"shiftRight"}});
  registry.add({"shiftrightunsigned",
                "col, numBits:lit",
                "Shifts bits to the right, filling with zeros.",
                logical,
                {">>>"},
                {"shiftRightUnsigned"}});
  registry.add({"bit_count", "col", "The number of bits that are set.", bind_bit_count});
  registry.add(
      {"bit_get", "col, pos", "The bit at a position, counted from the right.", bind_bit_get, {"getbit"}});
  registry.add({"bitmap_bucket_number", "col", "The bitmap that a number belongs in.",
                plain({{Long}, Long}, bitmap_bucket)});
  registry.add({"bitmap_bit_position", "col", "A number's bit within its bitmap.",
                plain({{Long}, Long}, bitmap_position)});
  registry.add({"bitmap_count", "col", "The number of bits that are set in a bitmap.",
                plain({{Binary}, Long}, bitmap_count)});
}

}  // namespace firedrill::scalars
