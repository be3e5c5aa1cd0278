#pragma once

#include <bit>
#include <cstdint>
#include <initializer_list>
#include <ranges>

namespace firedrill::strict_math {

// The algorithms choose their branches by the upper half of the bits.
inline std::int32_t high_word(double x) {
  return static_cast<std::int32_t>(std::bit_cast<std::uint64_t>(x) >> 32U);
}
inline double from_high_word(std::int32_t word) {
  return std::bit_cast<double>(static_cast<std::uint64_t>(word) << 32U);
}
// So few digits that a product of two is exact.
inline double leading_part(double x) { return from_high_word(high_word(x)); }

// By Horner's rule, from the constant term up.
inline double polynomial(double x, std::initializer_list<double> coefficients) {
  double sum = 0;
  for (const double coefficient : coefficients | std::views::reverse) sum = coefficient + x * sum;
  return sum;
}

// With c as this, exp(r) is 1 + r + r c / (2 - c) for a small r.
inline double exp_correction(double r) {
  return r - r * r *
                 polynomial(r * r, {1.66666666666666019037e-01, -2.77777777770155933842e-03,
                                    6.61375632143793436117e-05, -1.65339022054652515390e-06,
                                    4.13813679705723846039e-08});
}

}  // namespace firedrill::strict_math
