#include "sim/scenario/data/draws.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace firedrill::sim {

Draw uniform_draw(RandomStream random, std::int64_t size) {
  return [=](RowIds rows) {
    Integers places(rows.size());
    std::ranges::transform(rows, places.begin(),
                           [&](std::int64_t row) { return within(random.at(row), size); });
    return places;
  };
}

Draw weighted_draw(RandomStream random, const std::vector<double>& weights) {
  // Whole shares, coarse enough that the last bit of a weight cannot move a draw.
  constexpr double kShares = 0x1p32;
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  Integers ends;
  for (const double weight : weights) {
    ends.push_back((ends.empty() ? 0 : ends.back()) + std::llround(weight / total * kShares));
  }
  return [shares = uniform_draw(random, ends.back()), ends](RowIds rows) {
    Integers places = shares(rows);
    for (std::int64_t& place : places) place = std::ranges::upper_bound(ends, place) - ends.begin();
    return places;
  };
}

Draw zipf_draw(RandomStream random, std::int64_t size, double exponent) {
  // Places are drawn by band, and evenly within one. Bands are single places at first, and then widen.
  constexpr std::int64_t kBandsPerFold = 64;
  Integers starts{0};
  std::vector<double> weights;
  while (starts.back() < size) {
    const std::int64_t start = starts.back();
    const std::int64_t width = std::clamp<std::int64_t>(start / kBandsPerFold, 1, size - start);
    const double middle_rank = static_cast<double>(start) + static_cast<double>(width + 1) / 2;
    weights.push_back(static_cast<double>(width) * std::pow(middle_rank, -exponent));
    starts.push_back(start + width);
  }
  return [bands = weighted_draw(random.derive("band"), weights), starts, random](RowIds rows) {
    Integers places = bands(rows);
    for (std::size_t at = 0; at < rows.size(); ++at) {
      const std::int64_t start = starts[places[at]];
      places[at] = start + within(random.at(rows[at]), starts[places[at] + 1] - start);
    }
    return places;
  };
}

double bell_curve(const RandomStream& random, std::int64_t row) {
  // Twelve uniform values add up to a variance of one. Each draw holds three of them.
  constexpr unsigned kBits = 21;
  constexpr std::uint64_t kMask = (std::uint64_t{1} << kBits) - 1;
  std::uint64_t sum = 0;
  for (std::int64_t draw = 0; draw < 4; ++draw) {
    const std::uint64_t bits = random.at(4 * row + draw);
    sum += (bits & kMask) + ((bits >> kBits) & kMask) + ((bits >> (2 * kBits)) & kMask);
  }
  return static_cast<double>(sum) / kMask - 6;
}

}  // namespace firedrill::sim
