#include "engine/operators/stream/poisson.hpp"

#include <cmath>

namespace firedrill {
namespace {

// The long at place `index` of those that java.util.Random gives for the seed.
std::uint64_t java_random_long(std::int64_t seed, int index) {
  constexpr std::uint64_t kMultiplier = 0x5DEECE66D;
  std::uint64_t state = seed ^ kMultiplier;
  const auto next_int = [&]() -> std::int64_t {
    state = state * kMultiplier + 11;
    return static_cast<std::int32_t>(state >> 16U);
  };
  for (int skipped = 0; skipped < 2 * index; ++skipped) next_int();
  const std::int64_t high = next_int();
  return (high << 32) + next_int();
}

}  // namespace

PoissonDraws::PoissonDraws(double mean, std::int64_t seed, int partition) : mean_(mean) {
  const std::uint64_t own_seed = java_random_long(seed, partition);
  state_[0] = own_seed >> 32U;
  state_[1] = own_seed;
  for (int at = 2; at < kWords; ++at) {
    const std::int64_t earlier = static_cast<std::int32_t>(state_[at - 2]);
    state_[at] = 1812433253 * (earlier ^ (earlier >> 30)) + at;
  }
}

std::uint32_t PoissonDraws::next_word() {
  const auto word = [&](int offset) -> std::uint32_t& { return state_[(index_ + offset) % kWords]; };
  const std::uint32_t z0 = (word(kWords - 1) & 0x80000000U) ^ (word(kWords - 2) & 0x7fffffffU);
  const std::uint32_t z1 = (word(0) ^ (word(0) << 25U)) ^ (word(70) ^ (word(70) >> 27U));
  const std::uint32_t z2 = (word(179) >> 9U) ^ (word(449) ^ (word(449) >> 1U));
  const std::uint32_t z3 = z1 ^ z2;
  std::uint32_t z4 = z0 ^ (z1 ^ (z1 << 9U)) ^ (z2 ^ (z2 << 21U)) ^ (z3 ^ (z3 >> 21U));
  word(0) = z3;
  word(kWords - 1) = z4;
  word(kWords - 2) &= 0x80000000U;
  index_ = (index_ + kWords - 1) % kWords;
  z4 ^= (z4 << 7U) & 0xe46e1700U;
  return z4 ^ ((z4 << 15U) & 0x9b868000U);
}

double PoissonDraws::next_double() {
  const std::uint64_t high = next_word() >> 6U;
  return static_cast<double>(high << 26U | next_word() >> 6U) * 0x1p-52;
}

int PoissonDraws::next() {
  const double threshold = std::exp(-mean_);
  int count = 0;
  for (double product = 1; count < 1000 * mean_; ++count) {
    product *= next_double();
    if (product < threshold) break;
  }
  return count;
}

}  // namespace firedrill
