#pragma once

#include <span>

namespace firedrill::aggregates {

inline constexpr int kLeastHllPrecision = 4;
inline constexpr int kGreatestHllPrecision = 18;

// The measured corrections of HyperLogLog++ for one precision.
struct HllCorrections {
  double linear_counting_limit;
  std::span<const double> raw_estimates;
  std::span<const double> biases;  // One for each raw estimate.
};
const HllCorrections& hll_corrections(int precision);

}  // namespace firedrill::aggregates
