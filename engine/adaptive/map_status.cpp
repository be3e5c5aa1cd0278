#include "engine/adaptive/map_status.hpp"

#include <algorithm>
#include <array>

namespace firedrill {
namespace {

// A table, and not log() and pow(), so that no host's library decides a size.
constexpr auto kPowersOfBase = [] {
  std::array<std::int64_t, 256> powers{};
  long double power = 1;
  for (std::size_t exponent = 1; exponent < powers.size(); ++exponent) {
    power *= static_cast<long double>(1.1);
    powers[exponent] = static_cast<std::int64_t>(power);
  }
  return powers;
}();

// What a map task reports of its blocks.
class MapStatus {
 public:
  MapStatus(const Shuffle& shuffle, const Conf& conf) {
    if (shuffle.reducers > conf.integer("spark.shuffle.minNumPartitionsToHighlyCompress"))
      accurate_from_ = conf.bytes("spark.shuffle.accurateBlockThreshold");
  }

  // Calls `visit(reducer, size)` for each block that is not empty.
  void for_each_block(const MapOutput& output, const auto& visit) const {
    std::int64_t small_bytes = 0;
    std::int64_t small_blocks = 0;
    for (const auto& [reducer, bytes] : output.blocks) {
      if (bytes >= accurate_from_) continue;
      small_bytes += bytes.count();
      ++small_blocks;
    }
    for (const auto& [reducer, bytes] : output.blocks)
      visit(reducer, bytes < accurate_from_ ? small_bytes / small_blocks : reported_size(bytes));
  }

 private:
  Bytes accurate_from_;
};

}  // namespace

std::int64_t reported_size(Bytes block) {
  if (block == Bytes{}) return 0;
  return *std::ranges::lower_bound(kPowersOfBase.begin(), kPowersOfBase.end() - 1, block.count());
}

Sizes reducer_sizes(const Shuffle& shuffle, const Conf& conf) {
  const MapStatus status(shuffle, conf);
  Sizes sizes(shuffle.reducers);
  for (const auto& output : shuffle.outputs)
    status.for_each_block(*output, [&](int reducer, std::int64_t size) { sizes[reducer] += size; });
  return sizes;
}

Sizes block_sizes(const Shuffle& shuffle, int reducer, const Conf& conf) {
  const MapStatus status(shuffle, conf);
  Sizes sizes(shuffle.outputs.size());
  for (std::size_t map = 0; map < sizes.size(); ++map) {
    status.for_each_block(*shuffle.outputs[map], [&](int owner, std::int64_t size) {
      if (owner == reducer) sizes[map] = size;
    });
  }
  return sizes;
}

}  // namespace firedrill
