#include "engine/base/spark_random.hpp"

#include <bit>
#include <cmath>
#include <cstring>

namespace firedrill {

std::int32_t murmur3::of_bytes(std::string_view bytes, std::int32_t seed) {
  std::uint32_t hash = seed;
  std::size_t at = 0;
  for (; at + 4 <= bytes.size(); at += 4) {
    std::uint32_t word = 0;
    std::memcpy(&word, bytes.data() + at, 4);
    hash = round(hash, word);
  }
  for (; at < bytes.size(); ++at) hash = round(hash, static_cast<std::int8_t>(bytes[at]));
  return finish(hash, bytes.size());
}

XorShiftRandom::XorShiftRandom(std::int64_t seed) {
  const std::int64_t big_endian = std::byteswap(seed);
  const std::int32_t low = murmur3::of_long(big_endian, 0x3c074a61);
  const std::int32_t high = murmur3::of_long(big_endian, low);
  state_ = static_cast<std::uint64_t>(high) << 32U | static_cast<std::uint32_t>(low);
}

std::int32_t XorShiftRandom::next_int(std::int32_t bound) {
  std::int64_t bits = next_bits(31);
  if ((bound & (bound - 1)) == 0) return static_cast<std::int32_t>(bound * bits >> 31);
  while (bits - bits % bound + bound - 1 > INT32_MAX) bits = next_bits(31);
  return static_cast<std::int32_t>(bits % bound);
}

std::int64_t XorShiftRandom::next_long() {
  const std::int64_t high = next_bits(32);
  return (high << 32) + next_bits(32);
}

double XorShiftRandom::next_double() {
  const std::int64_t high = next_bits(26);
  return static_cast<double>((high << 27) + next_bits(27)) * 0x1p-53;
}

// The polar method, as in java.util.Random.
double XorShiftRandom::next_gaussian() {
  if (const auto spare = std::exchange(spare_gaussian_, std::nullopt)) return *spare;
  while (true) {
    const double x = 2 * next_double() - 1;
    const double y = 2 * next_double() - 1;
    const double square = x * x + y * y;
    if (square >= 1 || square == 0) continue;
    const double factor = std::sqrt(-2 * std::log(square) / square);
    spare_gaussian_ = y * factor;
    return x * factor;
  }
}

}  // namespace firedrill
