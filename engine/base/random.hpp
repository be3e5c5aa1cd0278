#pragma once

#include <cstdint>
#include <string_view>

#include "engine/base/units.hpp"

namespace firedrill {

// SplitMix64's finaliser: a bijection that spreads every input bit over the output.
constexpr std::uint64_t mix_bits(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
  return bits ^ (bits >> 31U);
}

// Our own randomness, the same on every host. Derive a stream for each purpose, so that one more draw in
// one place shifts no other. Spark's generator, which decides answers, is XorShiftRandom.
class RandomStream {
 public:
  constexpr explicit RandomStream(std::uint64_t seed) : state_(mix_bits(seed + kStep)) {}

  [[nodiscard]] constexpr RandomStream derive(std::uint64_t index) const { return RandomStream(at(index)); }
  [[nodiscard]] constexpr RandomStream derive(std::string_view purpose) const {
    std::uint64_t seed = ~state_;
    for (const char letter : purpose) seed = mix_bits(seed ^ static_cast<unsigned char>(letter));
    return RandomStream(seed);
  }

  // What next() would return after `index` other calls.
  [[nodiscard]] constexpr std::uint64_t at(std::uint64_t index) const {
    return mix_bits(state_ + (index + 1) * kStep);
  }
  constexpr std::uint64_t next() { return mix_bits(state_ += kStep); }
  constexpr std::uint64_t below(std::uint64_t bound) { return (UInt128{next()} * bound) >> 64U; }
  constexpr double unit() { return static_cast<double>(next() >> 11U) * 0x1p-53; }  // In [0, 1).

 private:
  static constexpr std::uint64_t kStep = 0x9e3779b97f4a7c15U;
  std::uint64_t state_;
};

}  // namespace firedrill
