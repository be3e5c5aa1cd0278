#include <cmath>

#include "engine/expr/build.hpp"
#include "engine/functions/cast/convert_rows.hpp"
#include "engine/functions/cast/converter.hpp"
#include "engine/functions/cast/errors.hpp"
#include "engine/functions/scalar/families.hpp"
#include "engine/values/decimal.hpp"

namespace firedrill::scalars {
namespace {

// Rounds the digits that the value prints as, so 2.675 goes up although its double is a little less.
double round_real(double value, int places, Rounding rounding) {
  if (places >= 0 && places <= 18) {
    const auto factor = static_cast<double>(static_cast<std::int64_t>(kPowersOfTen[places]));
    const double scaled = value * factor;
    const double nearest = std::rint(scaled);
    if (std::abs(scaled) < 1e12 && std::abs(scaled - nearest) < 0.499) return nearest / factor + 0.0;
    // No two numbers of 15 digits share a double, so this tells whether the value prints as a tie.
    const double tenths = std::rint(scaled * 10);
    if (std::abs(scaled) < 1e12 && tenths / (factor * 10) == value)
      return static_cast<double>(
                 divide_rounding(static_cast<std::int64_t>(tenths), std::int64_t{10}, rounding)) /
             factor;
  }
  if (!std::isfinite(value)) return value;
  const BigDecimal digits = BigDecimal::shortest(value);
  return digits.scale <= places ? value + 0.0 : digits.rounded(places, rounding).to_double();
}

Column round_decimals(const Column& values, const DataType& to, int places, Rounding rounding) {
  const int scale = values.type().scale();
  const auto round = [&](Int128 value) {
    return places >= 0 ? rescale_decimal(value, scale, to, rounding)
                       : BigDecimal::of(value, scale).rounded(places, rounding).as(to);
  };
  return convert_rows<Int128>(values, to, round, [&](std::int64_t row) {
    fail_decimal_range(decimal_text(values.at<Int128>(row), scale), to);
  });
}

Column round_integers(const Column& values, int places, Rounding rounding, bool ansi) {
  if (places >= 0) return values;
  const Int128 unit = kPowersOfTen[-std::max(places, -20)];
  const auto round = [&](std::int64_t value) -> std::optional<std::int64_t> {
    const Int128 rounded = divide_rounding(Int128{value}, unit, rounding) * unit;
    if (ansi && !fits_width(rounded, values.type().fixed_width())) return std::nullopt;
    return static_cast<std::int64_t>(rounded);
  };
  return narrow_longs(convert_rows<std::int64_t>(as_longs(values), Long, round,
                                                 [](std::int64_t) { fail_overflow("Overflow"); }),
                      values.type());
}

DataType rounded_type(const DataType& type, int places) {
  if (!type.is(Decimal)) return type;
  const int whole = type.precision() - type.scale() + 1;  // 9.9 may become 10.
  if (places < 0) return bounded_decimal(std::max(whole, 1 - std::max(places, -DataType::kMaxPrecision)), 0);
  const int scale = std::min(type.scale(), places);
  return bounded_decimal(whole + scale, scale);
}

ExprPtr bind_to_places(CallSite& site, Rounding rounding) {
  site.coerce(1, Integer);
  const Column constant = site.constant(1);
  const int places = constant.is_valid(0) ? constant.at<std::int32_t>(0) : 0;
  const bool ansi = site.conf.ansi();
  const auto kernel = [=](const Arguments& args) {
    const DataType& type = args.result_type;
    if (constant.is_null(0)) return Column::nulls(type, args.rows);
    if (type.is(Decimal)) return round_decimals(args[0], type, places, rounding);
    if (type.is_integral()) return round_integers(args[0], places, rounding, ansi);
    const Column rounded =
        map_values<double>(Converter{}.convert(args[0], Double), Double,
                           [&](double value) { return round_real(value, places, rounding); });
    return Converter{}.convert(rounded, type);
  };
  return site.scalar(rounded_type(site.type(0), places), {.kernel = kernel,
                                                          .nulls = Nulls::PropagateOrProduce,
                                                          .can_fail = places < 0,
                                                          .variant = ansi ? "ansi" : ""});
}

Binder round_to_nearest(Rounding rounding) {
  return [rounding](CallSite& site) {
    add_defaults(site, 1, {integer_literal(0)});
    coerce_to_number(site, 0);
    return bind_to_places(site, rounding);
  };
}

Binder round_toward(Rounding rounding) {
  return [rounding](CallSite& site) {
    site.expect_count(1, 2);
    if (site.size() == 2) {
      site.coerce(0, Decimal);
      return bind_to_places(site, rounding);
    }
    if (site.name != "ceiling") site.display = shown_as(rounding == Rounding::Floor ? "FLOOR" : "CEIL");
    site.coerce(0, {Double, Decimal, Long});
    const DataType& from = site.type(0);
    const auto kernel = [rounding](const Arguments& args) {
      if (args[0].type().is(Decimal)) return round_decimals(args[0], args.result_type, 0, rounding);
      if (args[0].type().is(Long)) return args[0];
      return map_values<double>(args[0], Long, [rounding](double value) {
        return saturate<std::int64_t>(rounding == Rounding::Floor ? std::floor(value) : std::ceil(value));
      });
    };
    return site.scalar(!from.is(Decimal)   ? Long
                       : from.scale() == 0 ? from
                                           : rounded_type(from, 0),
                       {.kernel = kernel, .nulls = Nulls::PropagateOrProduce});
  };
}

}  // namespace

void add_rounding(FunctionRegistry& registry) {
  registry.add({"round", "col, scale:lit=None", "Rounds to some places; a tie goes away from zero.",
                round_to_nearest(Rounding::HalfUp)});
  registry.add({"bround", "col, scale:lit=None", "Rounds to some places; a tie goes to the even digit.",
                round_to_nearest(Rounding::HalfEven)});
  registry.add({"floor", "col, scale:lit=None", "Rounds down.", round_toward(Rounding::Floor)});
  registry.add({"ceil", "col, scale:lit=None", "Rounds up.", round_toward(Rounding::Ceiling), {"ceiling"}});
}

}  // namespace firedrill::scalars
