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

class MapStatus {
 public:
  MapStatus(const MapOutput& output, const Conf& conf) : blocks_(output.block_bytes) {
    if (std::ssize(blocks_) <= conf.integer("spark.shuffle.minNumPartitionsToHighlyCompress")) return;
    accurate_from_ = conf.bytes("spark.shuffle.accurateBlockThreshold");
    std::int64_t small_blocks = 0;
    for (const Bytes block : blocks_) {
      if (!is_averaged(block)) continue;
      mean_ += block.count();
      ++small_blocks;
    }
    mean_ /= std::max<std::int64_t>(small_blocks, 1);
  }

  [[nodiscard]] std::int64_t size(int reducer) const {
    return is_averaged(blocks_[reducer]) ? mean_ : reported_size(blocks_[reducer]);
  }

 private:
  [[nodiscard]] bool is_averaged(Bytes block) const { return block > Bytes{} && block < accurate_from_; }

  const std::vector<Bytes>& blocks_;
  Bytes accurate_from_;
  std::int64_t mean_ = 0;
};

}  // namespace

std::int64_t reported_size(Bytes block) {
  if (block == Bytes{}) return 0;
  return *std::ranges::lower_bound(kPowersOfBase.begin(), kPowersOfBase.end() - 1, block.count());
}

Sizes reducer_sizes(const Shuffle& shuffle, const Conf& conf) {
  Sizes sizes(shuffle.reducers);
  for (const auto& output : shuffle.outputs) {
    const MapStatus status(*output, conf);
    for (int reducer = 0; reducer < shuffle.reducers; ++reducer) sizes[reducer] += status.size(reducer);
  }
  return sizes;
}

Sizes block_sizes(const Shuffle& shuffle, int reducer, const Conf& conf) {
  Sizes sizes;
  for (const auto& output : shuffle.outputs) sizes.push_back(MapStatus(*output, conf).size(reducer));
  return sizes;
}

}  // namespace firedrill
