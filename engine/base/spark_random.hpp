#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace firedrill {

// Spark's Murmur3, which is not the standard one for bytes: each byte of the tail gets a full round.
namespace murmur3 {

constexpr std::uint32_t rotate(std::uint32_t bits, unsigned by) {
  return (bits << by) | (bits >> (32U - by));
}
constexpr std::uint32_t scramble(std::uint32_t word) { return rotate(word * 0xcc9e2d51U, 15) * 0x1b873593U; }
constexpr std::uint32_t round(std::uint32_t hash, std::uint32_t word) {
  return rotate(hash ^ scramble(word), 13) * 5 + 0xe6546b64U;
}
constexpr std::int32_t finish(std::uint32_t hash, std::uint32_t length) {
  hash ^= length;
  hash = (hash ^ (hash >> 16U)) * 0x85ebca6bU;
  hash = (hash ^ (hash >> 13U)) * 0xc2b2ae35U;
  return static_cast<std::int32_t>(hash ^ (hash >> 16U));
}

constexpr std::int32_t of_int(std::int32_t value, std::int32_t seed) { return finish(round(seed, value), 4); }
constexpr std::int32_t of_long(std::int64_t value, std::int32_t seed) {
  return finish(round(round(seed, value), static_cast<std::uint64_t>(value) >> 32U), 8);
}
std::int32_t of_bytes(std::string_view bytes, std::int32_t seed);

}  // namespace murmur3

// Spark's XORShiftRandom, behind rand(), sample() and round-robin partitioning.
class XorShiftRandom {
 public:
  explicit XorShiftRandom(std::int64_t seed);

  std::int32_t next_bits(int bits) {
    state_ ^= state_ << 21U;
    state_ ^= state_ >> 35U;
    state_ ^= state_ << 4U;
    return static_cast<std::int32_t>(state_ & ((std::uint64_t{1} << bits) - 1));
  }
  std::int32_t next_int(std::int32_t bound);
  std::int64_t next_long();
  double next_double();
  double next_gaussian();

 private:
  std::uint64_t state_;
  std::optional<double> spare_gaussian_;
};

}  // namespace firedrill
