#include <algorithm>
#include <cmath>
#include <numbers>

#include "engine/functions/scalar/math/strict_math.hpp"
#include "engine/functions/scalar/math/strict_math_parts.hpp"

namespace firedrill::strict_math {
namespace {

// A number in more than a double's precision.
struct TwoParts {
  double lead;
  double rest;

  // Their sum again, with a lead that multiplies exactly.
  [[nodiscard]] TwoParts split() const {
    const double shorter = leading_part(lead + rest);
    return {shorter, rest - (shorter - lead)};
  }
};

// x = 2^n m, and log(m / centre) is a series in s = (m - centre) / (m + centre), for a centre of 1 or 1.5.
TwoParts precise_log2(double x) {
  const std::int32_t fraction = high_word(x) & 0xFFFFF;
  const bool middle = fraction > 0x3988E && fraction < 0xBB67A;
  const int n = std::ilogb(x) + (fraction >= 0xBB67A ? 1 : 0);
  const double m = std::ldexp(x, -n);
  const double centre = middle ? 1.5 : 1;

  const double inverse = 1 / (m + centre);
  const double s = (m - centre) * inverse;
  const double s_lead = leading_part(s);
  const double sum_lead =
      from_high_word(((high_word(m) >> 1) | 0x20000000) + 0x80000 + (middle ? 1 << 18 : 0));
  const double s_rest = inverse * (((m - centre) - s_lead * sum_lead) - s_lead * (m - (sum_lead - centre)));

  const double z = s * s;
  const double tail = z * z *
                          polynomial(z, {5.99999999999994648725e-01, 4.28571428578550184252e-01,
                                         3.33333329818377432918e-01, 2.72728123808534006489e-01,
                                         2.30660745775561754067e-01, 2.06975017800338417784e-01}) +
                      s_rest * (s_lead + s);
  const double series_lead = leading_part(3 + s_lead * s_lead + tail);
  const double series_rest = tail - ((series_lead - 3) - s_lead * s_lead);
  const TwoParts product = TwoParts{s_lead * series_lead, s_rest * series_lead + series_rest * s}.split();

  // Times 2 / (3 ln 2), plus log2(centre), plus n.
  const double centre_lead = middle ? 5.84962487220764160156e-01 : 0;
  const double scaled_lead = 9.61796700954437255859e-01 * product.lead;
  const double scaled_rest = -7.02846165095275826516e-09 * product.lead +
                             product.rest * 9.61796693925975554329e-01 +
                             (middle ? 1.35003920212974897128e-08 : 0);
  const double lead = leading_part(((scaled_lead + scaled_rest) + centre_lead) + n);
  return {lead, scaled_rest - (((lead - n) - centre_lead) - scaled_lead)};
}

double precise_exp2(TwoParts power) {
  const double total = power.lead + power.rest;
  const double whole = high_word(std::abs(total)) > 0x3FE00000 ? std::round(leading_part(total)) : 0;
  const TwoParts fraction = TwoParts{power.lead - whole, power.rest}.split();
  const double lead = fraction.lead * 6.93147182464599609375e-01;
  const double rest = fraction.rest * std::numbers::ln2 + fraction.lead * -1.90465429995776804525e-09;
  const double r = lead + rest;
  const double error = rest - (r - lead);
  const double c = exp_correction(r);
  return std::ldexp(1 - ((r * c / (c - 2) - (error + r * error)) - r), static_cast<int>(whole));
}

}  // namespace

double pow(double x, double y) {
  if (y == 2) return x * x;
  if (y == -1) return 1 / x;
  if (std::abs(x) == 1 && !std::isfinite(y)) return std::nan("");  // C has 1 for these.
  if (y == 0.5 && x > 0) return std::sqrt(x);
  const bool ordinary = std::isnormal(x) && std::abs(y) <= 0x1p31 && y != 1 && (x > 0 || y == std::trunc(y));
  if (!ordinary) return std::pow(x, y);
  const TwoParts logarithm = precise_log2(std::abs(x));
  const double y_lead = leading_part(y);
  const TwoParts power{y_lead * logarithm.lead, (y - y_lead) * logarithm.lead + y * logarithm.rest};
  if (std::abs(power.lead + power.rest) > 1020) return std::pow(x, y);
  return x < 0 && std::fmod(y, 2) != 0 ? -precise_exp2(power) : precise_exp2(power);
}

// A guess from the exponent's bits, a rational step to 23 bits, then a step of Newton's method.
double cbrt(double x) {
  if (!std::isnormal(x)) return std::cbrt(x);
  const double size = std::abs(x);
  double root = from_high_word(high_word(size) / 3 + 715'094'163);
  const double s = 19.0 / 35 + root * root / size * root;
  root *= 5.0 / 14 + 45.0 / 28 / (s + 99.0 / 70 + -864.0 / 1225 / s);
  root = from_high_word(high_word(root) + 1);
  const double quotient = size / (root * root);
  return std::copysign(root + root * ((quotient - root) / (root + root + quotient)), x);
}

double hypot(double x, double y) {
  const double a = std::max(std::abs(x), std::abs(y));
  const double b = std::min(std::abs(x), std::abs(y));
  if (std::isnan(x + y) || a > 0x1p500 || b < 0x1p-500) return std::hypot(x, y);
  const double gap = a - b;
  const double a_lead = leading_part(a);
  const double b_lead = leading_part(b);
  if (gap > b) return std::sqrt(a_lead * a_lead + (b * b + (a - a_lead) * (a + a_lead)));
  return std::sqrt(2 * a_lead * b_lead + (gap * gap + (2 * a_lead * (b - b_lead) + 2 * (a - a_lead) * b)));
}

}  // namespace firedrill::strict_math
