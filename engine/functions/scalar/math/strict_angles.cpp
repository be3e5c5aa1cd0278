#include <cmath>
#include <numbers>

#include "engine/functions/scalar/math/strict_math.hpp"
#include "engine/functions/scalar/math/strict_math_parts.hpp"

namespace firedrill::strict_math {
namespace {

using std::numbers::pi;
constexpr double kHalfPiRest = 6.12323399573676603587e-17;  // What pi / 2 as a double leaves out.

// asin(x) = x + x R(x^2), for a small x.
double arcsine_ratio(double z) {
  return z *
         polynomial(z,
                    {1.66666666666666657415e-01, -3.25565818622400915405e-01, 2.01212532134862925881e-01,
                     -4.00555345006794114027e-02, 7.91534994289814532176e-04, 3.47933107596021167570e-05}) /
         polynomial(z, {1, -2.40339491173441421878e+00, 2.02094576023350569471e+00,
                        -6.88283971605453293030e-01, 7.70381505559019352791e-02});
}

// Near 1, both inverses go through the sine of half the angle that is left.
struct HalfAngle {
  explicit HalfAngle(double size) : square((1 - size) * 0.5) {}
  double square;
  double sine = std::sqrt(square);
  double ratio = arcsine_ratio(square);
  double lead = leading_part(sine);
  double rest = (square - lead * lead) / (sine + lead);
};

// x - atan(x), for a small x.
double arctangent_shortfall(double x) {
  const double z = x * x;
  const double w = z * z;
  return x * (z * polynomial(w, {3.33333333333329318027e-01, 1.42857142725034663711e-01,
                                 9.09088713343650656196e-02, 6.66107313738753120669e-02,
                                 4.97687799461593236017e-02, 1.62858201153657823623e-02}) +
              w * polynomial(w, {-1.99999999998764832476e-01, -1.11111104054623557880e-01,
                                 -7.69187620504482999495e-02, -5.83357013379057348645e-02,
                                 -3.65315727442169155270e-02}));
}

}  // namespace

double asin(double x) {
  const double size = std::abs(x);
  if (!(size < 1)) return std::asin(x);
  if (size < 0.5) return x + x * arcsine_ratio(x * x);
  const HalfAngle half(size);
  if (high_word(size) >= 0x3FEF3333)
    return std::copysign(pi / 2 - (2 * (half.sine + half.sine * half.ratio) - kHalfPiRest), x);
  return std::copysign(
      pi / 4 - ((2 * half.sine * half.ratio - (kHalfPiRest - 2 * half.rest)) - (pi / 4 - 2 * half.lead)), x);
}

double acos(double x) {
  const double size = std::abs(x);
  if (!(size < 1)) return std::acos(x);
  if (size < 0.5) return pi / 2 - (x - (kHalfPiRest - x * arcsine_ratio(x * x)));
  const HalfAngle half(size);
  return x < 0 ? pi - 2 * (half.sine + (half.ratio * half.sine - kHalfPiRest))
               : 2 * (half.lead + (half.ratio * half.sine + half.rest));
}

// A known angle, in two parts, plus the arctangent of a small remainder.
double atan(double x) {
  const double size = std::abs(x);
  if (!(size < 0x1p66) || x == 0) return std::atan(x);
  const auto beyond = [x](double angle, double rest, double remainder) {
    return std::copysign(angle - ((arctangent_shortfall(remainder) - rest) - remainder), x);
  };
  if (size < 0.4375) return x - arctangent_shortfall(x);
  if (size < 0.6875)
    return beyond(4.63647609000806093515e-01, 2.26987774529616870924e-17, (2 * size - 1) / (2 + size));
  if (size < 1.1875) return beyond(pi / 4, kHalfPiRest / 2, (size - 1) / (size + 1));
  if (size < 2.4375)
    return beyond(9.82793723247329054082e-01, 1.39033110312309984516e-17, (size - 1.5) / (1 + 1.5 * size));
  return beyond(pi / 2, kHalfPiRest, -1 / size);
}

double atan2(double y, double x) {
  const double slope = std::abs(y / x);
  if (!(slope > 0x1p-60 && slope < 0x1p60)) return std::atan2(y, x);
  return std::copysign(x > 0 ? atan(slope) : pi - (atan(slope) - 2 * kHalfPiRest), y);
}

}  // namespace firedrill::strict_math
