#include "engine/functions/scalar/math/strict_math.hpp"

#include <cmath>

#include "engine/functions/scalar/math/strict_math_parts.hpp"

namespace firedrill::strict_math {
namespace {

// ln 2 in two parts. The first has so few bits that its product with an exponent is exact.
constexpr double kLn2High = 6.93147180369123816490e-01;
constexpr double kLn2Low = 1.90821492927058770002e-10;

}  // namespace

// x = k ln 2 + r, and exp(r) comes from a rational approximation.
double exp(double x) {
  if (!(x <= 7.09782712893383973096e+02 && x >= -7.45133219101941108420e+02)) return std::exp(x);
  const std::int32_t size = high_word(std::abs(x));
  if (size < 0x3e300000) return 1 + x;
  const int sign = x < 0 ? -1 : 1;
  const int k = size <= 0x3fd62e42  ? 0
                : size < 0x3ff0a2b2 ? sign
                                    : static_cast<int>(1.44269504088896338700 * x + 0.5 * sign);
  const double high = x - k * kLn2High;
  const double low = k * kLn2Low;
  const double r = high - low;
  const double c = exp_correction(r);
  if (k == 0) return 1 - (r * c / (c - 2) - r);
  return std::ldexp(1 - ((low - r * c / (2 - c)) - high), k);
}

// x = 2^k (1 + f) with 1 + f near one, and log(1 + f) is a series in f / (2 + f).
double log(double x) {
  if (!(x > 0) || std::isinf(x)) return std::log(x);
  int exponent = 0;
  const double mantissa = 2 * std::frexp(x, &exponent);
  const std::int32_t fraction = high_word(mantissa) & 0xfffff;
  const bool halved = fraction + 0x95f64 >= 0x100000;
  const double k = halved ? exponent : exponent - 1;
  const double f = (halved ? mantissa / 2 : mantissa) - 1;
  if (((fraction + 2) & 0xfffff) < 3)
    return k * kLn2High - ((f * f * (0.5 - 0.33333333333333333 * f) - k * kLn2Low) - f);
  const double s = f / (2 + f);
  const double z = s * s;
  const double w = z * z;
  const double series =
      z * polynomial(w, {6.666666666666735130e-01, 2.857142874366239149e-01, 1.818357216161805012e-01,
                         1.479819860511658591e-01}) +
      w * polynomial(w, {3.999999999940941908e-01, 2.222219843214978396e-01, 1.531383769920937332e-01});
  if (fraction < 0x6147a || fraction > 0x6b851) return k * kLn2High - ((s * (f - series) - k * kLn2Low) - f);
  const double half_square = 0.5 * f * f;
  return k * kLn2High - ((half_square - (s * (half_square + series) + k * kLn2Low)) - f);
}

double log10(double x) {
  if (!(x > 0) || std::isinf(x)) return std::log10(x);
  const int exponent = std::ilogb(x);
  const int k = exponent < 0 ? exponent + 1 : exponent;
  return k * 3.69423907715893078616e-13 + 4.34294481903251816668e-01 * log(std::ldexp(x, -k)) +
         k * 3.01029995663611771306e-01;
}

double sinh(double x) {
  const double size = std::abs(x);
  if (!(size < 709)) return std::sinh(x);
  if (size >= 22) return std::copysign(0.5 * exp(size), x);
  const double t = std::expm1(size);
  return std::copysign(0.5 * (size < 1 ? 2 * t - t * t / (t + 1) : t + t / (t + 1)), x);
}

double cosh(double x) {
  const double size = std::abs(x);
  if (!(size < 709) || high_word(size) < 0x3fd62e43) return std::cosh(x);
  const double t = exp(size);
  return size < 22 ? 0.5 * t + 0.5 / t : 0.5 * t;
}

}  // namespace firedrill::strict_math
