#include <cmath>
#include <numbers>

#include "engine/expr/build.hpp"
#include "engine/functions/cast/convert_rows.hpp"
#include "engine/functions/cast/converter.hpp"
#include "engine/functions/scalar/families.hpp"
#include "engine/functions/scalar/math/strict_math.hpp"

namespace firedrill::scalars {
namespace {

using MaybeReal = std::optional<double>;

// Spark names most of these columns in capitals.
Binder of_real(Text shown, double (*function)(double)) {
  return with_kernel(
      {.inputs = {Double}, .result = Double, .nullable = true, .shown_as = shown},
      [function](const Arguments& args) { return map_values<double>(args[0], Double, function); });
}

Binder of_two_reals(Text shown, double (*function)(double, double)) {
  return with_kernel({.inputs = {Double, Double}, .result = Double, .shown_as = shown},
                     total_kernel<double, double>(function));
}

// NULL at or below `limit`.
Binder logarithm(Text shown, double limit, double (*function)(double)) {
  return with_kernel(
      {.inputs = {Double}, .result = Double, .nullable = true, .shown_as = shown},
      row_kernel<double>([=](double x) { return x <= limit ? std::nullopt : MaybeReal(function(x)); }));
}

Binder real_constant(Text shown, double value) {
  return [=](CallSite& site) {
    site.expect_count(0);
    site.display = shown_as(std::string(shown));
    return site.defined_as(double_literal(value));
  };
}

MaybeReal log_in_base(double base, double x) {
  return base <= 0 || x <= 0 ? std::nullopt : MaybeReal(strict_math::log(x) / strict_math::log(base));
}

ExprPtr bind_log(CallSite& site) {
  if (site.size() == 1 && !is_written_in_sql(site)) return call_at(site, "ln", site.arguments);
  if (site.size() == 1) site.arguments.insert(site.arguments.begin(), call_at(site, "e", {}));
  return plain({.inputs = {Double, Double}, .result = Double, .shown_as = "LOG"}, log_in_base)(site);
}

ExprPtr bind_power(CallSite& site) {
  return of_two_reals(site.name == "pow" && is_written_in_sql(site) ? "pow" : "POWER",
                      strict_math::pow)(site);
}

ExprPtr bind_signum(CallSite& site) {
  if (site.size() == 1 && site.type(0).is_ansi_interval()) {
    return site.scalar(Double, {.kernel =
                                    [](const Arguments& args) {
                                      return map_values<std::int64_t>(
                                          as_longs(args[0]), Double, [](std::int64_t x) {
                                            return x > 0 ? 1.0 : x < 0 ? -1.0 : 0.0;
                                          });
                                    },
                                .nulls = Nulls::PropagateOrProduce,
                                .display = site.name == "sign" ? nullptr : shown_as("SIGNUM")});
  }
  return of_real(site.name == "sign" ? "" : "SIGNUM", [](double x) {
    return x > 0 ? 1 : x < 0 ? -1 : x;
  })(site);
}

double inverse_sinh(double x) {
  if (std::abs(x) >= 0x1p512) return std::copysign(strict_math::log(std::abs(x)) + std::numbers::ln2, x);
  return strict_math::log(x + std::sqrt(x * x + 1));
}

std::optional<std::int64_t> width_bucket(double value, double from, double to, std::int64_t buckets) {
  if (buckets <= 0 || buckets == INT64_MAX || std::isnan(value) || from == to || !std::isfinite(from) ||
      !std::isfinite(to))
    return std::nullopt;
  if (from < to ? value < from : value > from) return 0;
  if (from < to ? value >= to : value <= to) return buckets + 1;
  return static_cast<std::int64_t>(static_cast<double>(buckets) * std::abs(value - from) /
                                   std::abs(to - from)) +
         1;
}

ExprPtr bind_width_bucket(CallSite& site) {
  site.expect_count(4);
  const bool intervals = site.type(0).is_ansi_interval();
  for (const std::size_t index : {0, 1, 2}) site.coerce(index, intervals ? site.type(0).kind() : Double);
  site.coerce(3, Long);
  const auto kernel = [intervals](const Arguments& args) {
    const auto real = [&](std::size_t index) {
      return intervals ? Converter{}.convert(as_longs(args[index]), Double) : args[index];
    };
    const std::array columns{real(0), real(1), real(2), args[3]};
    return map_rows<double, double, double, std::int64_t>(
        {columns, args.rows, args.result_type, args.context, args.state}, width_bucket);
  };
  return site.scalar(Long, {.kernel = kernel, .nulls = Nulls::PropagateOrProduce});
}

void add_trigonometry(FunctionRegistry& registry) {
  registry.add({"sin", "col", "The sine of an angle in radians.", of_real("SIN", std::sin)});
  registry.add({"cos", "col", "The cosine of an angle in radians.", of_real("COS", std::cos)});
  registry.add({"tan", "col", "The tangent of an angle in radians.", of_real("TAN", std::tan)});
  registry.add({"cot", "col", "The cotangent.", of_real("COT", [](double x) { return 1 / std::tan(x); })});
  registry.add({"sec", "col", "The secant.", of_real("SEC", [](double x) { return 1 / std::cos(x); })});
  registry.add({"csc", "col", "The cosecant.", of_real("CSC", [](double x) { return 1 / std::sin(x); })});
  registry.add({"asin", "col", "The inverse sine.", of_real("ASIN", strict_math::asin)});
  registry.add({"acos", "col", "The inverse cosine.", of_real("ACOS", strict_math::acos)});
  registry.add({"atan", "col", "The inverse tangent.", of_real("ATAN", strict_math::atan)});
  registry.add(
      {"atan2", "col1, col2", "The angle of the point with this y and x.",
       of_two_reals("ATAN2", [](double y, double x) { return strict_math::atan2(y + 0.0, x + 0.0); })});
  registry.add({"sinh", "col", "The hyperbolic sine.", of_real("SINH", strict_math::sinh)});
  registry.add({"cosh", "col", "The hyperbolic cosine.", of_real("COSH", strict_math::cosh)});
  registry.add({"tanh", "col", "The hyperbolic tangent.", of_real("TANH", std::tanh)});
  registry.add({"asinh", "col", "The inverse hyperbolic sine.", of_real("ASINH", inverse_sinh)});
  registry.add({"acosh", "col", "The inverse hyperbolic cosine.",
                of_real("ACOSH", [](double x) { return strict_math::log(x + std::sqrt(x * x - 1)); })});
  registry.add({"atanh", "col", "The inverse hyperbolic tangent.",
                of_real("ATANH", [](double x) { return 0.5 * (std::log1p(x) - std::log1p(-x)); })});
  registry.add({"degrees",
                "col",
                "Radians as degrees.",
                of_real("DEGREES", [](double x) { return x * (180 / std::numbers::pi); }),
                {},
                {"toDegrees"}});
  registry.add({"radians",
                "col",
                "Degrees as radians.",
                of_real("RADIANS", [](double x) { return x * (std::numbers::pi / 180); }),
                {},
                {"toRadians"}});
}

}  // namespace

void add_real_functions(FunctionRegistry& registry) {
  registry.add({"sqrt", "col", "The square root.", of_real("SQRT", std::sqrt)});
  registry.add({"cbrt", "col", "The cube root.", of_real("CBRT", strict_math::cbrt)});
  registry.add(
      {"pow", "col1, col2", "The first argument to the power of the second.", bind_power, {"power"}});
  registry.add({"exp", "col", "e to a power.", of_real("EXP", strict_math::exp)});
  registry.add({"expm1", "col", "e to a power, less one.", of_real("EXPM1", std::expm1)});
  registry.add({"ln", "col", "The natural logarithm; NULL unless the value is positive.",
                logarithm("ln", 0, strict_math::log)});
  registry.add({"log", "arg1, arg2=None",
                "The natural logarithm, or with two arguments the one in the first's base.", bind_log});
  registry.add({"log10", "col", "The logarithm in base 10.", logarithm("LOG10", 0, strict_math::log10)});
  registry.add({"log2", "col", "The logarithm in base 2.",
                logarithm("LOG2", 0, [](double x) { return strict_math::log(x) / std::numbers::ln2; })});
  registry.add({"log1p", "col", "The natural logarithm of one more than the value.",
                logarithm("LOG1P", -1, std::log1p)});
  registry.add(
      {"hypot", "col1, col2", "The length of the hypotenuse.", of_two_reals("HYPOT", strict_math::hypot)});
  registry.add({"signum", "col", "-1.0, 0.0 or 1.0.", bind_signum, {"sign"}});
  registry.add(
      {"rint", "col", "The nearest whole double; a tie goes to the even one.", of_real("", std::rint)});
  registry.add({"e", "", "Euler's number.", real_constant("E", std::numbers::e)});
  registry.add({"pi", "", "Pi.", real_constant("PI", std::numbers::pi)});
  registry.add({"width_bucket", "v, min, max, numBucket",
                "Which of some equal buckets between two bounds a value is in.", bind_width_bucket});
  add_trigonometry(registry);
}

}  // namespace firedrill::scalars
