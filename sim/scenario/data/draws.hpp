#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "engine/base/random.hpp"

// Random places in a domain, counted from 0. A row's draw depends on the stream and the row alone.
namespace firedrill::sim {

using RowIds = std::span<const std::int64_t>;
using Integers = std::vector<std::int64_t>;
using Draw = std::function<Integers(RowIds rows)>;

// Maps 64 random bits to [0, size).
constexpr std::int64_t within(std::uint64_t bits, std::int64_t size) {
  return static_cast<std::int64_t>((UInt128{bits} * static_cast<std::uint64_t>(size)) >> 64U);
}

Draw uniform_draw(RandomStream random, std::int64_t size);
Draw weighted_draw(RandomStream random, const std::vector<double>& weights);  // Some weight is positive.
// Place k is drawn in proportion to 1 / (k + 1)^exponent.
Draw zipf_draw(RandomStream random, std::int64_t size, double exponent);

// Near enough to a standard normal value, within 6 deviations, and without the host's logarithm.
double bell_curve(const RandomStream& random, std::int64_t row);

}  // namespace firedrill::sim
